#include "plugin/json-read.h"

#include <ctype.h>
#include <stdlib.h>
#include <yaml.h>

struct reader {
    yaml_parser_t parser;
    yaml_event_t event; /* Each function below starts at the first event of its value, and stops at the last. */
    struct pool *pool;
    struct status *status;
};

static bool refuse(struct reader *reader, const char *subject, const char *cause)
{
    if (reader->event.type == YAML_ALIAS_EVENT)
        cause = "is an alias, which JSON does not have";
    status_set(reader->status, STATUS_INVALID_ARGUMENT, "%zu: %s %s", reader->event.start_mark.line + 1, subject,
               cause);
    return false;
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event))
        status_set(reader->status, STATUS_INVALID_ARGUMENT, "%zu: this is not JSON: %s",
                   reader->parser.problem_mark.line + 1, reader->parser.problem);
    else if (reader->pool->bytes > POOL_MAX_BYTES)
        refuse(reader, "the request", "has too many items");
    return !reader->status->code;
}

/* NULL if the event is no scalar. */
static const char *scalar(const struct reader *reader)
{
    return reader->event.type == YAML_SCALAR_EVENT ? (const char *)reader->event.data.scalar.value : NULL;
}

static bool is_null(const struct reader *reader)
{
    return scalar(reader) && reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           (!*scalar(reader) || !strcmp(scalar(reader), "null"));
}

static bool names_field(const char *key, const char *name)
{
    for (;; key++, name++) {
        key += *key == '_';
        name += *name == '_';
        if (!*key || tolower((unsigned char)*key) != tolower((unsigned char)*name))
            return !*key && !*name;
    }
}

static bool read_integer(struct reader *reader, const char *key, int32_t *member)
{
    const char *text = scalar(reader) ? scalar(reader) : "";
    char *end = NULL;
    double number = strtod(text, &end);
    if (end == text || *end || !(number >= INT32_MIN && number <= INT32_MAX) || number != (int32_t)number)
        return refuse(reader, key, "must be a whole number of 32 bits");
    *member = (int32_t)number;
    return true;
}

static void *read_message(struct reader *reader, const char *subject, const ProtobufCMessageDescriptor *type);

static bool read_list(struct reader *reader, const char *key, const ProtobufCFieldDescriptor *field, char *message)
{
    scoped_buffer items = {0};
    if (reader->event.type != YAML_SEQUENCE_START_EVENT)
        return refuse(reader, key, "must be a list");
    const char *subject = pool_printf(reader->pool, "each item of %s", key);
    while (advance(reader) && reader->event.type != YAML_SEQUENCE_END_EVENT) {
        void *item = NULL;
        if (field->type == PROTOBUF_C_TYPE_MESSAGE)
            item = read_message(reader, subject, field->descriptor);
        else if (scalar(reader) && !is_null(reader))
            item = pool_printf(reader->pool, "%s", scalar(reader));
        else
            refuse(reader, subject, "must be a string");
        if (!item)
            return false;
        buffer_add(&items, &item, sizeof item);
    }
    void *array = pool_take(reader->pool, items.length);
    *(void **)(message + field->offset) = items.length ? memcpy(array, items.bytes, items.length) : array;
    *(size_t *)(message + field->quantifier_offset) = items.length / sizeof(void *);
    return !reader->status->code;
}

static bool read_field(struct reader *reader, const ProtobufCMessageDescriptor *type, char *message, unsigned *seen)
{
    const char *key = pool_printf(reader->pool, "\"%.80s\"", scalar(reader) ? scalar(reader) : "");
    unsigned place = 0;
    while (place < type->n_fields && !(scalar(reader) && names_field(scalar(reader), type->fields[place].name)))
        place++;
    if (place == type->n_fields) {
        scoped_buffer cause = {0};
        for (unsigned i = 0; i < type->n_fields; i++)
            buffer_printf(&cause, "%s%s", i ? ", " : "is no field here; there are: ", type->fields[i].name);
        return refuse(reader, key, cause.bytes);
    }
    if (*seen & 1U << place)
        return refuse(reader, key, "is given twice");
    *seen |= 1U << place;
    const ProtobufCFieldDescriptor *field = &type->fields[place];
    if (!advance(reader) || is_null(reader))
        return !reader->status->code;
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return read_list(reader, key, field, message);
    return read_integer(reader, key, (int32_t *)(message + field->offset));
}

static void *read_message(struct reader *reader, const char *subject, const ProtobufCMessageDescriptor *type)
{
    if (reader->event.type != YAML_MAPPING_START_EVENT) {
        refuse(reader, subject, "must be a JSON object");
        return NULL;
    }
    char *message = pool_message(reader->pool, type);
    unsigned seen = 0;
    while (advance(reader) && reader->event.type != YAML_MAPPING_END_EVENT && read_field(reader, type, message, &seen))
        continue;
    return reader->status->code ? NULL : message;
}

void *json_read_message(const struct buffer *text, const ProtobufCMessageDescriptor *type, struct pool *pool,
                        struct status *status)
{
    struct reader reader = {.pool = pool, .status = status};
    void *message = NULL;
    if (!yaml_parser_initialize(&reader.parser))
        abort();
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text->bytes, text->length);
    while (!status->code && advance(&reader) && reader.event.type != YAML_STREAM_END_EVENT) {
        bool starts_value = reader.event.type == YAML_DOCUMENT_START_EVENT && advance(&reader) && !is_null(&reader);
        if (starts_value && message)
            refuse(&reader, "a second request", "follows the first");
        else if (starts_value)
            message = read_message(&reader, "the request", type);
    }
    if (!message && !status->code)
        status_set(status, STATUS_INVALID_ARGUMENT, "1: there is no request");
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return status->code ? NULL : message;
}
