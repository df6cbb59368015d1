#include "common/rules/host.h"

#include "common/base/files.h"
#include "common/format/placement.h"
#include "common/format/pod-state.h"
#include "common/format/selector.h"
#include "common/format/yaml.h"
#include "common/program/data.h"

#include <string.h>

static jv answer;
static jv (*run_definition)(const char *module, const char *entry, jv input);

static jv fnv(jv text)
{
    const unsigned char *bytes = (const unsigned char *)text_of(text);
    uint32_t hash = 2166136261U;
    for (int i = 0, length = size_of(text); i < length; i++)
        hash = (hash ^ bytes[i]) * 16777619U;
    return jv_number(hash);
}

static jv file(jv relative)
{
    scoped_buffer text = {0};
    scoped jv path = data_find(text_of(relative));
    scoped jv error = failed(path) ? jv_copy(path) : file_read(&text, text_of(path));
    return failed(error) ? value_take(&error) : jv_string_sized(text.bytes, (int)text.length);
}

static jv script(jv relative)
{
    scoped jv text = file(relative);
    if (failed(text))
        return value_take(&text);
    const char *body = text_of(text);
    if (starts_with(body, "#!"))
        body += strcspn(body, "\n") + (strchr(body, '\n') != NULL);
    return jv_string_fmt(SCRIPT_MARK "%s", body);
}

static jv yaml_file(jv relative)
{
    return yaml_data(text_of(relative), YAML_PLAIN);
}

static jv from_yaml(jv text)
{
    scoped jv documents = yaml_parse("line", text_of(text), (size_t)size_of(text), YAML_PLAIN);
    return failed(documents) ? value_take(&documents) : copy_at(peek_item(documents, 0), "value");
}

static jv to_yaml(jv value)
{
    scoped_buffer text = {0};
    yaml_write(&text, value);
    return jv_string_sized(text.bytes, (int)text.length);
}

static jv state_of_pod(jv row)
{
    return jv_string(pod_state(row));
}

static jv is_current(jv question)
{
    return jv_bool(revision_is_current(peek(question, "revisions"), text_at(question, "labels", REVISION_LABEL)));
}

static jv untolerated(jv question)
{
    jv taints = jv_array();
    each_item (taint, peek(question, "taints")) {
        scoped jv one = JV_ARRAY(jv_copy(taint));
        if (!is_null(taint_against(one, peek(question, "pod"), false)))
            push(&taints, jv_copy(taint));
    }
    return taints;
}

static jv matches_any(jv question)
{
    each_item (text, peek(question, "selectors")) {
        scoped jv selector = selector_parse(text_of(text));
        if (failed(selector))
            return value_take(&selector);
        if (selector_matches(selector, peek(question, "labels")))
            return jv_true();
    }
    return jv_false();
}

static jv lazily(jv call)
{
    return run_definition(text_at(call, "module"), text_at(call, "entry"), peek(call, "input"));
}

static jv serve(const char *name, jv argument)
{
    static const struct {
        const char *name;
        jv (*call)(jv argument);
        bool takes_text;
    } calls[] = {
        {"fnv", fnv, true},
        {"file", file, true},
        {"script", script, true},
        {"yaml_file", yaml_file, true},
        {"from_yaml", from_yaml, true},
        {"to_yaml", to_yaml, false},
        {"pod_state", state_of_pod, false},
        {"is_current", is_current, false},
        {"untolerated", untolerated, false},
        {"taint_text", taint_text, false},
        {"matches_any", matches_any, false},
        {"lazily", lazily, false},
    };
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        if (!same_text(name, calls[i].name))
            continue;
        return calls[i].takes_text && !is_string(argument) ? fail("%s needs a string", name) : calls[i].call(argument);
    }
    return fail("there is no host call \"%s\"", name);
}

static void take_call(void *data, jv consumed)
{
    (void)data;
    scoped jv call = consumed;
    scoped jv result = serve(text_of(peek_item(call, 0)), peek_item(call, 1));
    value_replace(&answer,
                  failed(result) ? object_of("error", value_message(result)) : object_of("value", jv_copy(result)));
}

static jv give_answer(jq_state *jq, void *data)
{
    (void)jq, (void)data;
    return is_object(answer) ? value_take(&answer) : fail("a rule has no further input");
}

void host_attach(jq_state *jq, jv (*run_lazily)(const char *module, const char *entry, jv input))
{
    run_definition = run_lazily;
    jq_set_debug_cb(jq, take_call, NULL);
    jq_set_input_cb(jq, give_answer, NULL);
}
