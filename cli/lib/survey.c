#include "cli/lib/survey.h"

#include "cli/lib/ask.h"
#include "cli/lib/groups.h"
#include "cli/lib/policy-views.h"
#include "cli/lib/settings.h"
#include "common/program/data.h"
#include "common/rules/rule.h"
#include "family/kinds-file.h"

#include <stdlib.h>
#include <time.h>

#define RULES "cli/jq/survey", "context node resource"

static jv rows_starting(const struct snapshot *tables, const char *table, const char *prefix)
{
    jv rows = jv_object();
    each_entry (row, snapshot_rows(tables, table)) {
        if (starts_with(row->key, prefix))
            put(&rows, snapshot_get(tables, table, row->key), row->key);
    }
    return rows;
}

static jv rows_of_family(const struct snapshot *tables, const char *table, const char *family)
{
    jv rows = jv_object();
    each_entry (row, snapshot_rows(tables, table)) {
        scoped jv owner = json_at(snapshot_text(tables, table, row->key), "family");
        if (same_text(text_of(owner), family))
            put(&rows, snapshot_get(tables, table, row->key), row->key);
    }
    return rows;
}

static jv objects_for(const struct snapshot *tables, jv verdicts)
{
    jv objects = jv_object();
    each_field (key, verdict, verdicts)
        put(&objects, snapshot_get(tables, "object", text_of(key)), text_of(key));
    return objects;
}

/* The result is null for a family that has nothing to say of this cluster. */
static jv context_of(const struct snapshot *tables, const char *family)
{
    scoped jv verdicts = rows_of_family(tables, "verdict", family);
    scoped jv placements = rows_of_family(tables, "placement", family);
    if (size_of(verdicts) + size_of(placements) == 0)
        return jv_null();
    scoped jv input = object_of(
        "family", snapshot_get(tables, "family", family), "verdict", jv_copy(verdicts), "placement",
        jv_copy(placements), "object", objects_for(tables, verdicts), "live",
        rows_starting(tables, "live", "DaemonSet/"), "desired", rows_of_family(tables, "desired", family), "daemonSets",
        rows_starting(tables, "object", "DaemonSet/"), "census", pod_census(tables), "kubectl", settings_kubectl());
    static const char *const WHOLE[] = {"class", "revision", "rollout", "outcome", NULL};
    for (const char *const *table = WHOLE; *table; table++)
        put(&input, snapshot_table(tables, *table), *table);
    return rule_call(RULES, "context", input);
}

/* Returns the general rule's view of `subject`, as the family's rule of the same name amends it. */
static jv view_of(jv context, const char *rule, jv subject)
{
    scoped jv input = object_of("context", jv_copy(context), "view", jv_copy(subject));
    scoped jv view = rule_call(RULES, rule, input);
    if (failed(view) || !*text_at(context, "advice"))
        return value_take(&view);
    put(&input, value_take(&view), "view");
    return rule_call(text_at(context, "advice"), "node resource", rule, input);
}

/* Reads what a rule's result asks for and the survey has no answer to yet. It returns whether there was any. */
static bool answer_asks(const struct survey *survey, jv result, jv *unchecked)
{
    int known = size_of(*survey->answers);
    if (survey->live)
        ask_cluster(peek(result, "asks"), survey->answers, unchecked);
    return size_of(*survey->answers) > known;
}

/* Runs a rule again until it has all the answers that it asks for. One answer may lead to another question. */
static jv call_with_answers(const struct survey *survey, const char *module, const char *rule, jv input, jv *unchecked)
{
    for (;;) {
        scoped jv whole = jv_object_set(jv_copy(input), jv_string("answers"), jv_copy(*survey->answers));
        scoped jv result = rule_call(module, rule, rule, whole);
        if (failed(result) || !answer_asks(survey, result, unchecked))
            return value_take(&result);
    }
}

static jv node_view(const struct survey *survey, jv *context, jv group)
{
    for (;;) {
        put(context, jv_copy(*survey->answers), "answers");
        scoped jv view = view_of(*context, "node", group);
        if (failed(view) || !answer_asks(survey, view, survey->unchecked))
            return value_take(&view);
    }
}

static void find_advice(jv *context, const char *family)
{
    scoped jv file = jv_string_fmt("cli/jq/families/%s.jq", family);
    scoped jv path = data_find(text_of(file));
    if (!failed(path))
        put(context, jv_string_fmt("cli/jq/families/%s", family), "advice");
}

static jv add_family(const struct survey *survey, const char *family, jv groups, jv *result)
{
    scoped jv context = context_of(survey->tables, family);
    if (!is_object(context))
        return value_take(&context);
    find_advice(&context, family);
    scoped jv resources = copy_at(*result, "resources");
    scoped jv keys = sorted_keys(peek(context, "resources"));
    each_item (key, keys) {
        scoped jv view = view_of(context, "resource", key);
        if (failed(view))
            return value_take(&view);
        put(&context, copy_at(view, "findings"), "resources", text_of(key), "findings");
        push(&resources, value_take(&view));
    }
    scoped jv nodes = copy_at(*result, "groups");
    bool has_nodes = is_null(peek(context, "family", "hosts")); /* A companion runs nothing on them. */
    each_item (group, has_nodes ? groups : jv_null()) {
        scoped jv view = node_view(survey, &context, group);
        if (failed(view))
            return value_take(&view);
        push(&nodes, value_take(&view));
    }
    put(result, value_take(&resources), "resources");
    put(result, value_take(&nodes), "groups");
    return jv_null();
}

/* Signals belong to a node, and show even if their family has no resource. Most clusters have none, and are spared the
 * compiling. */
static jv add_health(jv groups, jv *result)
{
    scoped jv ailing = jv_array();
    each_item (group, groups) {
        if (is_object(peek(group, "health")))
            push(&ailing, jv_copy(group));
    }
    if (size_of(ailing) == 0)
        return jv_null();
    scoped jv input = object_of("ailing", value_take(&ailing), "views", copy_at(*result, "groups"), "resources",
                                copy_at(*result, "resources"), "kubectl", settings_kubectl());
    scoped jv views = rule_call("cli/jq/health", "views", "views", input);
    if (failed(views))
        return value_take(&views);
    put(result, value_take(&views), "groups");
    return jv_null();
}

static bool is_from_files(const struct snapshot *tables)
{
    scoped jv families = snapshot_table(tables, "family");
    each_field (name, family, families) {
        if (true_at(family, "offline"))
            return true;
    }
    return false;
}

static void add_undone(jv *undone, jv views)
{
    each_item (view, views) {
        each_item (text, peek(view, "undone"))
            push(undone, object_of("family", copy_at(view, "family"), "text", jv_copy(text)));
    }
}

/* Returns the input that cli/jq/liveness.jq describes. */
static jv liveness_input(const struct survey *survey, jv result)
{
    scoped jv files = kinds_file_read_all();
    scoped jv rows = snapshot_table(survey->tables, "family");
    scoped jv families = jv_array();
    scoped jv waiting = jv_array();
    each_field (name, row, rows) {
        scoped jv verdicts = rows_of_family(survey->tables, "verdict", text_of(name));
        if (size_of(verdicts) > 0)
            push(&families, jv_object_set(jv_copy(row), jv_string("lease"), copy_at(files, text_of(name), "lease")));
        if (!true_at(row, "synced"))
            push(&waiting, jv_copy(row));
    }
    scoped jv undone = jv_array();
    add_undone(&undone, peek(result, "resources"));
    add_undone(&undone, peek(result, "groups"));
    const char *namespace_name = *option_text("namespace") ? option_text("namespace") : getenv("OPERATOR_NAMESPACE");
    return object_of("families", value_take(&families), "waiting", value_take(&waiting), "undone", value_take(&undone),
                     "leases", snapshot_table(survey->tables, "lease"), "namespace",
                     jv_string(namespace_name ? namespace_name : ""), "live", jv_bool(survey->live), "now",
                     jv_number((double)time(NULL)), "kubectl", settings_kubectl());
}

static jv add_operator(const struct survey *survey, jv *result)
{
    scoped jv input = liveness_input(survey, *result);
    scoped jv found = call_with_answers(survey, "cli/jq/liveness", "liveness", input, survey->unchecked);
    if (failed(found))
        return value_take(&found);
    put(result, copy_at(found, "findings"), "operator");
    return jv_null();
}

/* The history is no evidence of health, so what cannot be read of it does not count as unchecked. */
static jv add_history(const struct survey *survey, jv *result)
{
    scoped jv input = object_of("name", jv_string(survey->node), "views", copy_at(*result, "groups"));
    scoped jv unread = jv_array();
    scoped jv found = call_with_answers(survey, "cli/jq/history", "history", input, &unread);
    if (failed(found))
        return value_take(&found);
    put(result, object_of("entries", copy_at(found, "entries"), "unread", value_take(&unread)), "history");
    return jv_null();
}

void survey_prepare(void)
{
    rule_prepare(RULES);
    rule_prepare("cli/jq/liveness", "liveness");
}

jv survey_run(const struct survey *survey)
{
    bool from_files = is_from_files(survey->tables);
    scoped jv result = object_of("resources", jv_array(), "groups", jv_array(), "operator", jv_array(), "podless",
                                 jv_bool(from_files && snapshot_rows(survey->tables, "pod")->count == 0));
    scoped jv groups = groups_of(survey->tables, survey->node);
    scoped jv families = map_sorted_keys(snapshot_rows(survey->tables, "family"));
    scoped jv error = jv_null();
    each_item (family, families) {
        error = add_family(survey, text_of(family), groups, &result);
        if (failed(error))
            return value_take(&error);
    }
    error = policy_views_add(survey, &result);
    if (!failed(error))
        error = add_health(groups, &result);
    if (!failed(error) && !from_files)
        error = add_operator(survey, &result);
    if (!failed(error) && survey->node)
        error = add_history(survey, &result);
    return failed(error) ? value_take(&error) : value_take(&result);
}
