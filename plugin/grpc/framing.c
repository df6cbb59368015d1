#include "plugin/grpc/framing.h"

#include <arpa/inet.h>

enum { PREFIX_BYTES = 5 };

void framing_add(struct buffer *out, const ProtobufCMessage *message, struct status *status)
{
    size_t length = protobuf_c_message_get_packed_size(message);
    if (length > MESSAGE_OUT_MAX_BYTES) {
        status_set(status, STATUS_RESOURCE_EXHAUSTED, "the answer would be larger than the limit of %d MiB",
                   MESSAGE_OUT_MAX_BYTES >> 20);
        return;
    }
    buffer_grow(out, PREFIX_BYTES + length);
    buffer_add(out, &(uint8_t){0}, 1);
    buffer_add(out, &(uint32_t){htonl((uint32_t)length)}, sizeof(uint32_t));
    out->length += protobuf_c_message_pack(message, (uint8_t *)out->bytes + out->length);
    out->bytes[out->length] = '\0';
}

size_t framing_length(const struct buffer *in, struct status *status)
{
    uint32_t length = 0;
    if (in->length < PREFIX_BYTES)
        return 0;
    memcpy(&length, in->bytes + 1, sizeof length);
    length = ntohl(length);
    if (in->bytes[0] == 1)
        status_set(status, STATUS_UNIMPLEMENTED, "compressed messages are not supported");
    else if (in->bytes[0])
        status_set(status, STATUS_INTERNAL, "the message does not start with gRPC's prefix");
    else if (length > MESSAGE_IN_MAX_BYTES)
        status_set(status, STATUS_RESOURCE_EXHAUSTED, "a message of %u bytes is larger than the limit of %d MiB",
                   length, MESSAGE_IN_MAX_BYTES >> 20);
    else
        return PREFIX_BYTES + length;
    return 0;
}

ProtobufCMessage *framing_take(struct buffer *in, const ProtobufCMessageDescriptor *type, struct pool *pool,
                               struct status *status)
{
    size_t length = framing_length(in, status);
    if (!length || length > in->length)
        return NULL;
    ProtobufCMessage *message = pool_unpack(pool, type, in->bytes + PREFIX_BYTES, length - PREFIX_BYTES);
    buffer_consume(in, length);
    if (pool->exhausted)
        return status_set(status, STATUS_RESOURCE_EXHAUSTED, "the message unpacks to more than the limit of %d MiB",
                          POOL_MAX_BYTES >> 20);
    return message ? message : status_set(status, STATUS_INTERNAL, "the message is no valid %s", type->short_name);
}
