/* Writes JSON without libjq, which the plugin does not link. */
#pragma once
#include "common/base/buffer.h"

#include <protobuf-c/protobuf-c.h>

void json_add_string(struct buffer *out, const char *text);
/* Writes one line, with the fields' names in camel case, as in protobuf's JSON. It takes the types of field that
 * kubelet.proto has. */
void json_add_message(struct buffer *out, const ProtobufCMessage *message);
