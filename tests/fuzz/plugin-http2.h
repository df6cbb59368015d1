/* Writes HTTP/2 frames by hand, for the targets that play the plugin's peer. */
#pragma once
#include "common/base/buffer.h"

#include <arpa/inet.h>
#include <nghttp2/nghttp2.h>

enum { FRAME_HEAD_BYTES = 9, CALL_STREAM = 1 };

static void add_frame(struct buffer *out, uint8_t type, uint8_t flags, uint8_t stream, const void *bytes, size_t length)
{
    uint8_t head[FRAME_HEAD_BYTES] = {0, (uint8_t)(length >> 8U), (uint8_t)length, type, flags, 0, 0, 0, stream};
    buffer_add(out, head, sizeof head);
    buffer_add(out, bytes, length);
}

/* gRPC puts this before a protobuf of that length. */
static void add_message_head(struct buffer *body, size_t length)
{
    buffer_add(body, "", 1);
    buffer_add(body, &(uint32_t){htonl((uint32_t)length)}, sizeof(uint32_t));
}
