#include "watcher/files/schema.h"
#include "common/base/nearest.h"
#include "common/format/json.h"
#include "common/format/yaml.h"
#include "common/program/data.h"
#include "common/program/log.h"
#include "watcher/files/fields.h"
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

static const double WHOLE_MOST = 9007199254740992.0; /* libjq cannot carry more than 2^53. */

/* This schema has what rigger relies on in any object. */
static const char ANY_OBJECT[] =
    "x-kubernetes-preserve-unknown-fields: true\n"
    "required: [metadata]\n"
    "properties:\n"
    "  metadata:\n"
    "    type: object\n"
    "    required: [name]\n"
    "    properties:\n"
    "      name: {type: string, minLength: 1, maxLength: 253, pattern: '^[^/%[:cntrl:]]*$'}\n"
    "      namespace: {type: string, maxLength: 63, pattern: '^[-a-z0-9]*$'}\n"
    "      labels: &texts {type: object, additionalProperties: {type: string}}\n"
    "      annotations: *texts\n"
    "      finalizers: {type: array, items: {type: string}}\n"
    "      ownerReferences: &list {type: array}\n"
    "      managedFields: *list\n"
    "      generation: &whole {type: integer}\n"
    "      deletionGracePeriodSeconds: *whole\n"
    "      uid: &text {type: string}\n"
    "      resourceVersion: *text\n"
    "      generateName: *text\n"
    "      selfLink: *text\n"
    "      creationTimestamp: *text\n"
    "      deletionTimestamp: *text\n";

/* Most kinds' names are DNS subdomains. Those of RBAC may hold more. */
#define SUBDOMAIN "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"

static jv read_schema(const struct kind *kind)
{
    scoped jv relative = jv_string_fmt("deploy/crds/%s_%s.yaml", kind->group, text_at(kind->row, "resource"));
    scoped jv path = is_array(kind->declared) ? data_find(text_of(relative)) : jv_null();
    if (!is_string(path))
        return jv_null();
    scoped jv definition = yaml_data(text_of(relative), YAML_PLAIN);
    if (failed(definition)) {
        scoped jv message = value_message(definition);
        die(EXIT_REFUSED, "%s", text_of(message));
    }
    each_item (version, peek(definition, "spec", "versions")) {
        scoped jv api_version = jv_string_fmt("%s/%s", kind->group, text_at(version, "name"));
        if (same(api_version, peek(kind->row, "apiVersion")))
            return copy_at(version, "schema", "openAPIV3Schema");
    }
    return jv_null();
}

jv schema_of(const struct kind *kind)
{
    static struct map schemas;
    struct entry *entry = map_add(&schemas, kind->name);
    if (!entry->value) {
        entry->value = allocate(sizeof(jv));
        *(jv *)entry->value = read_schema(kind);
    }
    return *(jv *)entry->value;
}

static jv schema_of_field(jv schema, const char *name)
{
    jv named = peek(schema, "properties", name);
    return is_null(named) ? peek(schema, "additionalProperties") : named;
}

jv schema_with_defaults(jv schema, jv value)
{
    if (!is_object(schema) || (!is_array(value) && !is_object(value)))
        return jv_copy(value);
    jv result = is_array(value) ? jv_array() : jv_object();
    each_item (item, value)
        push(&result, schema_with_defaults(peek(schema, "items"), item));
    each_field (key, item, value) {
        jv inner = schema_of_field(schema, text_of(key));
        if (!is_null(item) || !is_object(inner) || true_at(inner, "nullable"))
            put(&result, schema_with_defaults(inner, item), text_of(key));
    }
    each_field (key, inner, is_object(value) ? peek(schema, "properties") : jv_null()) {
        if (!is_null(peek(inner, "default")) && is_null(peek(result, text_of(key))))
            put(&result, schema_with_defaults(inner, peek(inner, "default")), text_of(key));
    }
    return result;
}

/* These consume the cause and the fix. */
static jv fault(jv cause)
{
    return object_of("cause", cause);
}

static jv fault_with_fix(jv cause, jv fix)
{
    return object_of("cause", cause, "fix", fix);
}

/* Consumes the fault, and gives it as it is seen from one level further out. A NULL name stands for a position. */
static jv from_outside(jv found, const char *name, int position)
{
    if (is_null(found))
        return found;
    scoped jv step = name ? jv_string(name) : jv_string_fmt("%d", position);
    scoped_buffer pointer = {0};
    pointer_add(&pointer, text_of(step));
    buffer_add_text(&pointer, text_at(found, "pointer"));
    const char *field = text_at(found, "field");
    const char *dot = *field && *field != '[' ? "." : "";
    put(&found, jv_string_fmt(name ? "%s%s%s" : "[%s]%s%s", text_of(step), dot, field), "field");
    put(&found, jv_string(pointer.bytes), "pointer");
    return found;
}

static const char *type_of(jv value)
{
    if (is_number(value))
        return number_of(value) == floor(number_of(value)) ? "integer" : "number";
    return jv_kind_name(jv_get_kind(value));
}

static const char *in_words(const char *type)
{
    static const char *const words[][2] = {{"string", "a string"},       {"integer", "a whole number"},
                                           {"number", "a number"},       {"array", "a list"},
                                           {"boolean", "true or false"}, {"object", "a mapping"}};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (same_text(type, words[i][0]))
            return words[i][1];
    }
    return type;
}

static jv check_type(jv schema, jv value)
{
    bool either = true_at(schema, "x-kubernetes-int-or-string");
    const char *wanted = either ? "string" : text_at(schema, "type");
    const char *actual = type_of(value);
    bool whole = same_text(actual, "integer");
    if (!*wanted || same_text(wanted, actual) || (whole && (either || same_text(wanted, "number"))))
        return jv_null();
    bool boolean = same_text(actual, "boolean");
    if (same_text(wanted, "string") && (is_number(value) || boolean))
        return object_of("cause",
                         jv_string_fmt("must be a string, but YAML reads it as a %s", boolean ? actual : "number"),
                         "fix", jv_string("quote it"), "quote", jv_true());
    return fault(jv_string_fmt("must be %s, not %s", in_words(wanted), boolean ? "a boolean" : in_words(actual)));
}

static jv check_enum(jv schema, jv value)
{
    jv allowed = peek(schema, "enum");
    scoped_buffer list = {0};
    each_item (choice, allowed) {
        if (same(choice, value))
            return jv_null();
        buffer_add_text(&list, list.length ? ", " : "");
        json_write(&list, choice);
    }
    if (!list.length)
        return jv_null();
    scoped jv text = json_text(value);
    jv cause = jv_string_fmt("%s is not one of %s", text_of(text), list.bytes);
    const char *nearest = is_string(value) ? nearest_word(text_of(value), allowed) : NULL;
    return nearest ? fault_with_fix(cause, jv_string_fmt("did you mean %s?", nearest)) : fault(cause);
}

static jv check_bounds(double amount, jv least, jv most, const char *unit)
{
    if (is_number(least) && amount < number_of(least))
        return fault(jv_string_fmt("must be at least %.16g%s", number_of(least), unit));
    if (is_number(most) && amount > number_of(most))
        return fault(jv_string_fmt("must be at most %.16g%s", number_of(most), unit));
    return jv_null();
}

static jv check_size(jv schema, jv value)
{
    if (is_array(value))
        return check_bounds(size_of(value), peek(schema, "minItems"), peek(schema, "maxItems"), " items long");
    if (is_object(value))
        return check_bounds(size_of(value), peek(schema, "minProperties"), peek(schema, "maxProperties"), " keys long");
    if (is_string(value))
        return check_bounds(jv_string_length_codepoints(jv_copy(value)), peek(schema, "minLength"),
                            peek(schema, "maxLength"), " characters long");
    if (!is_number(value))
        return jv_null();
    scoped jv found = check_bounds(number_of(value), peek(schema, "minimum"), peek(schema, "maximum"), "");
    bool narrow = same_text(text_at(schema, "format"), "int32");
    scoped jv least = jv_number(narrow ? INT32_MIN : 1 - WHOLE_MOST);
    scoped jv most = jv_number(narrow ? INT32_MAX : WHOLE_MOST - 1);
    return is_null(found) ? check_bounds(number_of(value), least, most, "") : value_take(&found);
}

/* The server's patterns are RE2. This returns NULL for one that POSIX would read otherwise, which is then left to the
 * server. */
static const regex_t *compiled(const char *pattern)
{
    static struct map known;
    struct entry *entry = map_find(&known, pattern);
    if (entry)
        return entry->value;
    regex_t *fresh = allocate(sizeof *fresh);
    bool differs = strstr(pattern, "\\d") || strstr(pattern, "\\0") || strstr(pattern, "(?");
    if (differs || regcomp(fresh, pattern, REG_EXTENDED | REG_NOSUB) != 0) {
        free(fresh);
        fresh = NULL;
    }
    return map_add(&known, pattern)->value = fresh;
}

static jv check_pattern(jv schema, jv value)
{
    const char *pattern = text_at(schema, "pattern");
    const regex_t *regex = *pattern && is_string(value) ? compiled(pattern) : NULL;
    if (!regex || regexec(regex, text_of(value), 0, NULL, 0) == 0)
        return jv_null();
    return fault(jv_string_fmt("\"%.200s\" does not match %s", text_of(value), pattern));
}

static jv check(jv schema, jv value);

static jv check_field(jv schema, const char *name, jv value)
{
    jv inner = schema_of_field(schema, name);
    if (!is_null(inner))
        return is_null(value) ? jv_null() : check(inner, value);
    if (true_at(schema, "x-kubernetes-preserve-unknown-fields") || is_null(peek(schema, "properties")))
        return jv_null();
    scoped jv known = sorted_keys(peek(schema, "properties"));
    const char *nearest = nearest_word(name, known);
    jv cause = jv_string("unknown field");
    return nearest ? fault_with_fix(cause, jv_string_fmt("did you mean %s?", nearest)) : fault(cause);
}

static jv check_contents(jv schema, jv value)
{
    jv found = jv_null();
    for (int i = 0; is_array(value) && i < size_of(value) && is_null(found); i++)
        found = from_outside(check(peek(schema, "items"), peek_item(value, i)), NULL, i);
    each_field (key, item, value) {
        if (is_null(found))
            found = from_outside(check_field(schema, text_of(key), item), text_of(key), 0);
    }
    each_item (name, is_object(value) ? peek(schema, "required") : jv_null()) {
        bool has_default = !is_null(peek(schema, "properties", text_of(name), "default"));
        if (is_null(found) && !has_default && is_null(peek(value, text_of(name))))
            found = from_outside(fault(jv_string("is required")), text_of(name), 0);
    }
    return found;
}

static jv check(jv schema, jv value)
{
    static jv (*const checks[])(jv schema, jv value) = {check_type, check_enum, check_size, check_pattern,
                                                        check_contents};
    jv found = jv_null();
    for (size_t i = 0; i < sizeof checks / sizeof *checks && is_object(schema) && is_null(found); i++)
        found = checks[i](schema, value);
    return found;
}

jv schema_check(const struct kind *kind, jv object)
{
    static jv any_object;
    if (!is_array(any_object))
        any_object = yaml_parse("", ANY_OBJECT, strlen(ANY_OBJECT), YAML_PLAIN);
    jv general = peek(peek_item(any_object, 0), "value");
    scoped jv found = check(general, object);
    if (is_null(found) && !same_text(kind->group, "rbac.authorization.k8s.io")) {
        scoped jv strict = object_of("pattern", jv_string(SUBDOMAIN));
        found = from_outside(from_outside(check(strict, peek(object, "metadata", "name")), "name", 0), "metadata", 0);
    }
    if (is_null(found) && same_text(kind->name, "ConfigMap") && !is_null(peek(object, "data")))
        found = from_outside(
            check(peek(general, "properties", "metadata", "properties", "labels"), peek(object, "data")), "data", 0);
    if (!is_null(found))
        return value_take(&found);
    /* The server drops the status of what is applied, and allows three fields that a schema need not name. */
    scoped jv body = jv_copy(object);
    drop(&body, "status");
    drop(&body, RECORDED_FIELD);
    scoped jv schema = jv_copy(schema_of(kind));
    static const char *const implied[] = {"apiVersion", "kind", "metadata"};
    for (size_t i = 0; i < sizeof implied / sizeof *implied && is_object(peek(schema, "properties")); i++) {
        if (is_null(peek(schema, "properties", implied[i])))
            put(&schema, jv_object(), "properties", implied[i]);
    }
    return check(schema, body);
}
