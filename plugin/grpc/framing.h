/* gRPC's framing of messages within a stream.
 *
 * A message is one byte that says whether it is compressed, its length in four bytes with the highest first, and the
 * protobuf. It may arrive in any number of pieces, so the caller collects them in a buffer. */
#pragma once
#include "plugin/grpc/pool.h"
#include "plugin/grpc/status.h"

enum {
    MESSAGE_IN_MAX_BYTES = 2 << 20,
    MESSAGE_OUT_MAX_BYTES = 4 << 20, /* A Go client such as the kubelet takes no more. */
};

/* Adds a message to the buffer. If it is too large, it adds nothing and sets the status. */
void framing_add(struct buffer *out, const ProtobufCMessage *message, struct status *status);
/* How many bytes the buffer's first message has with its prefix. It is 0 if the prefix has not arrived, and also if the
 * prefix is refused, which sets the status. */
size_t framing_length(const struct buffer *in, struct status *status);
/* Removes the buffer's first message and unpacks it. It is NULL if the message has not wholly arrived, and also if it
 * is refused, which sets the status. */
ProtobufCMessage *framing_take(struct buffer *in, const ProtobufCMessageDescriptor *type, struct pool *pool,
                               struct status *status);
