#include "family/kinds-file.h"

#include "common/base/files.h"
#include "common/format/yaml.h"
#include "common/program/data.h"
#include "family/health-data.h"
#include "family/implied.h"
#include "family/references.h"
#include "family/shape.h"

#include <string.h>

#define FOLDER "watcher/kinds"

/* Words a fault of shape_check, with the line on which its path ends. */
static jv refuse(const char *name, const struct buffer *text, jv fault)
{
    scoped_buffer pointer = {0};
    scoped_buffer field = {0};
    buffer_add(&pointer, "", 0);
    each_item (step, peek(fault, "path")) {
        if (is_number(step)) {
            buffer_printf(&pointer, "/%d", (int)number_of(step));
            buffer_printf(&field, "[%d]", (int)number_of(step));
        } else {
            pointer_add(&pointer, text_of(step));
            buffer_printf(&field, "%s%s", field.length ? "." : "", text_of(step));
        }
    }
    scoped jv place = yaml_locate(text->bytes, text->length, 0, pointer.bytes);
    int line = is_number(peek(place, "line")) ? (int)number_at(place, "line") : 1;
    return fail("%s:%d: %s: %s", name, line, field.length ? field.bytes : "the file", text_at(fault, "cause"));
}

static jv parse_and_check(const char *name, const struct buffer *text, jv schema)
{
    scoped jv documents = yaml_parse(name, text->bytes, text->length, YAML_EXPRESSIONS);
    if (failed(documents))
        return value_take(&documents);
    if (size_of(documents) > 1)
        return fail("%s:%d: a kinds file is one YAML document; remove the --- above this line", name,
                    (int)number_at(peek_item(documents, 1), "line"));
    jv written = peek(peek_item(documents, 0), "value");
    scoped jv fault = shape_check(schema, written);
    if (!is_null(fault))
        return refuse(name, text, fault);
    scoped jv file = implied_added(written);
    if (!failed(file))
        value_replace(&file, health_data_implied(file));
    if (!failed(file))
        fault = references_check(file);
    return is_null(fault) ? value_take(&file) : refuse(name, text, fault);
}

jv kinds_file_read(const char *family)
{
    scoped jv relative = jv_string_fmt(FOLDER "/%s.yaml", family);
    scoped jv path = data_find(text_of(relative));
    if (failed(path)) {
        scoped jv context = jv_string_fmt("family %s", family);
        return value_error(text_of(context), path);
    }
    scoped_buffer text = {0};
    scoped jv error = file_read(&text, text_of(path));
    if (failed(error))
        return value_take(&error);
    scoped jv schema = yaml_data("family/data/schema.yaml", YAML_PLAIN);
    return failed(schema) ? value_take(&schema) : parse_and_check(text_of(path), &text, schema);
}

static void add_names_in(jv *names, const char *data_folder)
{
    scoped jv path = jv_string_fmt("%s/" FOLDER, data_folder);
    scoped jv files = folder_names(text_of(path), "*.yaml");
    each_item (file, files) {
        scoped jv name = jv_string_sized(text_of(file), size_of(file) - (int)strlen(".yaml"));
        put(names, jv_true(), text_of(name));
    }
}

jv kinds_file_names(void)
{
    scoped jv names = jv_object();
    each_item (folder, data_folders())
        add_names_in(&names, text_of(folder));
    return sorted_keys(names);
}

jv kinds_file_read_all(void)
{
    scoped jv names = kinds_file_names();
    jv files = jv_object();
    each_item (name, names) {
        scoped jv file = kinds_file_read(text_of(name));
        if (!failed(file))
            put(&files, value_take(&file), text_of(name));
    }
    return files;
}
