/* Reads one of the kubelet's requests from JSON. libyaml does the parsing, so YAML is read too.
 *
 * A field may be spelled as in kubelet.proto or in camel case. An unknown field is refused, as it is most likely a
 * mistyped one. */
#pragma once
#include "plugin/grpc/pool.h"
#include "plugin/grpc/status.h"

/* The message's fields must be int32s, or lists of strings or of such messages. The result is NULL if the status is
 * set, whose text then starts with the number of the line. */
void *json_read_message(const struct buffer *text, const ProtobufCMessageDescriptor *type, struct pool *pool,
                        struct status *status);
