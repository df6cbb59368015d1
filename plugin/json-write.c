#include "plugin/json-write.h"

#include <ctype.h>
#include <inttypes.h>

void json_add_string(struct buffer *out, const char *text)
{
    buffer_add_text(out, "\"");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == 0x7f)
            buffer_printf(out, "\\u%04x", *at);
        else if (*at == '"' || *at == '\\')
            buffer_printf(out, "\\%c", *at);
        else
            buffer_add(out, at, 1);
    }
    buffer_add_text(out, "\"");
}

static void add_name(struct buffer *out, const char *name)
{
    buffer_add_text(out, "\"");
    for (const char *at = name; *at; at++)
        buffer_printf(out, "%c", *at == '_' ? toupper(*++at) : *at);
    buffer_add_text(out, "\":");
}

static void add_value(struct buffer *out, ProtobufCType type, const void *values, size_t index)
{
    if (type == PROTOBUF_C_TYPE_STRING)
        json_add_string(out, ((char *const *)values)[index]);
    else if (type == PROTOBUF_C_TYPE_BOOL)
        buffer_add_text(out, ((const protobuf_c_boolean *)values)[index] ? "true" : "false");
    else if (type == PROTOBUF_C_TYPE_INT32)
        buffer_printf(out, "%" PRId32, ((const int32_t *)values)[index]);
    else if (type == PROTOBUF_C_TYPE_INT64)
        buffer_printf(out, "%" PRId64, ((const int64_t *)values)[index]);
    else if (((ProtobufCMessage *const *)values)[index])
        json_add_message(out, ((ProtobufCMessage *const *)values)[index]);
    else
        buffer_add_text(out, "null");
}

void json_add_message(struct buffer *out, const ProtobufCMessage *message)
{
    buffer_add_text(out, "{");
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        const void *member = (const char *)message + field->offset;
        buffer_add_text(out, i ? "," : "");
        add_name(out, field->name);
        if (field->label != PROTOBUF_C_LABEL_REPEATED) {
            add_value(out, field->type, member, 0);
            continue;
        }
        size_t count = *(const size_t *)((const char *)message + field->quantifier_offset);
        buffer_add_text(out, "[");
        for (size_t n = 0; n < count; n++) {
            buffer_add_text(out, n ? "," : "");
            add_value(out, field->type, *(void *const *)member, n);
        }
        buffer_add_text(out, "]");
    }
    buffer_add_text(out, "}");
}
