#include "family/health-data.h"

#include "common/base/buffer.h"
#include "common/format/selector.h"
#include "common/format/yaml.h"
#include "common/program/data.h"
#include "common/program/options.h"

#include <fnmatch.h>
#include <math.h>

static const char *const NODE_SELECTORS[] = {"nodes", "paused", "optedOut", "uncounted", "oneDevicePerPod", NULL};
static const char *const POD_SELECTORS[] = {"pluginPods", "driverPods", "otherPods", NULL};

static void add_once(jv *list, jv word)
{
    if (is_string(word) && !has_text(*list, text_of(word)))
        push(list, jv_copy(word));
}

static jv with_labels(jv known, jv health)
{
    jv labels = jv_copy(known);
    scoped jv parsed = health_data_parsed(health);
    for (const char *const *field = NODE_SELECTORS; *field; field++) {
        each_item (selector, peek(parsed, *field)) {
            each_item (requirement, selector)
                add_once(&labels, peek(requirement, "key"));
        }
    }
    add_once(&labels, peek(health, "devices", "model"));
    add_once(&labels, peek(health, "devices", "count"));
    add_once(&labels, peek(health, "devices", "replicas"));
    add_once(&labels, peek(health, "devices", "installed"));
    each_item (key, peek(health, "devices", "like"))
        add_once(&labels, key);
    each_item (key, peek(health, "podsDependOn"))
        add_once(&labels, key);
    return labels;
}

static void add_rules(jv *all, jv rules, bool general)
{
    each_item (written, rules) {
        jv rule = jv_copy(written);
        if (is_string(peek(rule, "condition")))
            put(&rule, JV_ARRAY(copy_at(written, "condition")), "condition");
        if (general)
            put(&rule, jv_true(), "general");
        push(all, rule);
    }
}

jv health_data_implied(jv file)
{
    jv health = peek(file, "data", "health");
    if (is_null(health))
        return jv_copy(file);
    static jv general;
    if (failed(general))
        value_replace(&general, yaml_data("family/data/health.yaml", YAML_PLAIN));
    if (failed(general))
        return jv_copy(general);
    scoped jv rules = jv_array();
    add_rules(&rules, peek(health, "signals"), false);
    add_rules(&rules, general, true);
    scoped jv annotations = copy_at(file, "nodes", "own", "annotations");
    push(&annotations, jv_string(EXPECTED_DEVICES_ANNOTATION));
    jv whole = jv_copy(file);
    put(&whole, value_take(&rules), "data", "health", "signals");
    put(&whole, with_labels(peek(file, "nodes", "labels"), health), "nodes", "labels");
    put(&whole, value_take(&annotations), "nodes", "own", "annotations");
    return whole;
}

static void parse_selectors(jv *health, const char *const *fields)
{
    for (; *fields; fields++) {
        jv parsed = jv_array();
        each_item (text, peek(*health, *fields)) {
            scoped jv selector = selector_parse(text_of(text));
            if (!failed(selector))
                push(&parsed, value_take(&selector));
        }
        put(health, parsed, *fields);
    }
}

jv health_data_parsed(jv health)
{
    jv parsed = jv_copy(health);
    parse_selectors(&parsed, NODE_SELECTORS);
    parse_selectors(&parsed, POD_SELECTORS);
    return parsed;
}

bool health_data_selects(jv parsed, const char *field, jv labels)
{
    each_item (selector, peek(parsed, field)) {
        if (selector_matches(selector, labels))
            return true;
    }
    return false;
}

bool health_data_has_resource(jv health, const char *resource)
{
    each_item (pattern, peek(health, "devices", "resources")) {
        if (fnmatch(text_of(pattern), resource, 0) == 0)
            return true;
    }
    return false;
}

const char *signal_rule_status(jv rule)
{
    return *text_at(rule, "status") ? text_at(rule, "status") : "True";
}

double signal_rule_seconds(jv rule, double otherwise)
{
    scoped jv seconds = is_string(peek(rule, "for")) ? flag_value(FLAG_DURATION, text_at(rule, "for")) : jv_null();
    return is_number(seconds) ? ceil(number_of(seconds)) : otherwise;
}

/* These are the control characters, the line separators, and the marks that change the direction of writing. */
static bool steers(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x61c || (code >= 0x200b && code <= 0x200f) ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/* The text comes from a jv, so it is valid UTF-8. */
static size_t decode(const char *text, size_t length, uint32_t *code)
{
    size_t size = 1;
    while (size < length && ((unsigned char)text[size] & 0xc0U) == 0x80)
        size++;
    *code = size == 1 ? (unsigned char)text[0] : (unsigned char)text[0] & (0x7fU >> (size & 7U));
    for (size_t i = 1; i < size; i++)
        *code = *code << 6U | ((unsigned char)text[i] & 0x3fU);
    return size;
}

jv signal_text(const char *text, size_t length, size_t most)
{
    static const char cut[] = "...";
    scoped_buffer out = {0};
    buffer_add(&out, "", 0);
    bool gap = false;
    for (size_t at = 0, size = 0; at < length; at += size) {
        uint32_t code = 0;
        size = decode(text + at, length - at, &code);
        if (code == ' ' || steers(code)) {
            gap = out.length > 0;
            continue;
        }
        if (out.length + gap + size + strlen(cut) > most) {
            buffer_add_text(&out, cut);
            break;
        }
        buffer_add(&out, " ", gap);
        buffer_add(&out, text + at, size);
        gap = false;
    }
    return jv_string_sized(out.bytes, (int)out.length);
}
