#include "cli/lib/settings.h"

#include "common/api/api.h"
#include "common/program/log.h"
#include "common/rules/rule.h"
#include "family/kinds-file.h"
#include "family/options.h"

#include <stdlib.h>

#define OPERATOR "cli/jq/operator", "queries settings in_files recorded"

/* The families' own options are all in --set. */
static const char *const PASSED_ON[] = {"kubeconfig", "context", "namespace",    "families",
                                        "family-dir", "set",     "rule-timeout", NULL};

static jv current;

/* This is what the user gave, as it was before any settings were adopted. */
static struct {
    bool noted, names_families;
    jv set, families;
    jv env; /* It has each variable that was overwritten since, with its value or false. */
} own;

static void restore_own(void)
{
    if (!own.noted) {
        own.noted = true;
        own.names_families = option_given("families");
        own.set = jv_copy(option("set"));
        own.families = jv_copy(option("families"));
        return;
    }
    option_set("set", jv_copy(own.set));
    option_set("families", jv_copy(own.families));
    each_field (name, value, own.env) {
        if (is_string(value))
            setenv(text_of(name), text_of(value), 1);
        else
            unsetenv(text_of(name));
    }
}

static void adopt(jv settings, bool over_environment)
{
    scoped jv files = kinds_file_read_all();
    restore_own();
    value_replace(&current, jv_copy(settings));
    each_field (name, value, peek(current, "env")) {
        const char *present = getenv(text_of(name));
        put(&own.env, present ? jv_string(present) : jv_false(), text_of(name));
        setenv(text_of(name), text_of(value), over_environment);
    }
    if (!own.names_families && size_of(peek(current, "families")) > 0)
        option_set("families", copy_at(current, "families"));
    /* The operator may be of another version, or have other families. An option that is unknown here is left out. */
    each_field (name, texts, peek(current, "options")) {
        scoped jv error = family_option_adopt(files, text_of(name), texts);
        if (failed(error)) {
            scoped jv cause = value_message(error);
            log_line("an option of the operator is ignored: %s", text_of(cause));
        }
    }
}

void settings_replace(jv settings)
{
    adopt(settings, true);
}

jv settings_current(void)
{
    return is_object(current) ? current : jv_null();
}

static const char *given_namespace(void)
{
    const char *variable = getenv("OPERATOR_NAMESPACE");
    return *option_text("namespace") || !variable ? option_text("namespace") : variable;
}

jv settings_adopt(void)
{
    scoped jv path = api_namespaced_path("apps/v1", "deployments", given_namespace(), NULL);
    scoped jv input = object_of("files", kinds_file_read_all());
    scoped jv queries = rule_call_all(OPERATOR, "queries", input);
    each_item (query, queries) {
        int status = 0;
        scoped jv address = jv_string_fmt("%s?%s", text_of(path), text_of(query));
        scoped jv list = api_ask("GET", text_of(address), NULL, jv_null(), &status);
        if (failed(list)) {
            scoped jv cause = value_message(list);
            return jv_string_fmt("the operator's own flags and default images: %s",
                                 status == 403 ? "no permission to list deployments.apps" : text_of(cause));
        }
        put(&input, value_take(&list), "deployments");
        scoped jv settings = rule_call(OPERATOR, "settings", input);
        if (is_object(settings)) {
            adopt(settings, false);
            break;
        }
    }
    return jv_null();
}

jv settings_of_deployments(jv deployments)
{
    if (size_of(deployments) == 0)
        return jv_null();
    scoped jv input = object_of("items", jv_copy(deployments), "files", kinds_file_read_all());
    return rule_call(OPERATOR, "in_files", input);
}

jv settings_of_rows(const struct snapshot *tables)
{
    scoped jv input = object_of("rows", snapshot_table(tables, "family"), "files", kinds_file_read_all());
    return rule_call(OPERATOR, "recorded", input);
}

void settings_adopt_recorded(const struct snapshot *recording)
{
    scoped jv settings = settings_of_rows(recording);
    if (failed(settings))
        log_error(settings);
    adopt(settings, false);
}

jv settings_release(void)
{
    scoped jv files = kinds_file_read_all();
    scoped jv names = sorted_keys(files);
    const char *name = text_at(settings_current(), "release", "name"), *namespace_name = given_namespace();
    each_item (family, names) {
        jv file = peek_field(files, family);
        if (!*text_at(file, "operator", "release"))
            continue;
        name = *name ? name : text_at(file, "operator", "release");
        namespace_name = *namespace_name ? namespace_name : text_at(file, "namespace", "default");
    }
    return object_of("name", jv_string(name), "namespace", jv_string(namespace_name));
}

void settings_use_all_families(void)
{
    if (!option_given("families"))
        option_set("families", kinds_file_names());
}

static void add_flag(jv *words, const char *name, jv value)
{
    if (is_string(value))
        push(words, jv_string_fmt("--%s=%s", name, text_of(value)));
    else if (is_number(value))
        push(words, jv_string_fmt("--%s=%.3fs", name, number_of(value))); /* Each number is a duration. */
    else if (is_true(value))
        push(words, jv_string_fmt("--%s", name));
}

jv settings_arguments(void)
{
    jv words = jv_array();
    for (const char *const *name = PASSED_ON; *name; name++) {
        add_flag(&words, *name, option(*name));
        each_item (value, option(*name))
            add_flag(&words, *name, value);
    }
    return words;
}

jv settings_kubectl(void)
{
    jv words = JV_ARRAY(jv_string("kubectl"));
    add_flag(&words, "kubeconfig", option("kubeconfig"));
    add_flag(&words, "context", option("context"));
    return words;
}
