#include "reconciler/policy/spec.h"

#include "reconciler/policy/windows.h"

enum { DEFAULT_QUIET = 600, DEFAULT_TEST_TIMEOUT = 1800 };

int spec_stage_named(const struct policy_spec *spec, const char *name)
{
    for (int i = 0; i < spec->stage_count; i++)
        if (same_text(spec->stages[i].name, name))
            return i;
    return -1;
}

jv spec_empty_stage(int stage, const char *whose)
{
    return object_of("field", jv_string_fmt("spec.rollout.stages[%d].nodeSelector", stage), "cause",
                     jv_string_fmt("it selects no node of %s", whose), "fix",
                     jv_string("label a node for this stage, or correct its selector"));
}

static void read_stage(struct policy_spec *spec, jv source)
{
    scoped jv path = jv_string_fmt("spec.rollout.stages[%d]", spec->stage_count);
    const char *field = text_of(path);
    jv *faults = &spec->faults;
    if (!*text_at(source, "name") || spec_stage_named(spec, text_at(source, "name")) >= 0)
        field_refuse(faults, field, "name", peek(source, "name"), "is not a name of its own", "name each stage");
    if (is_null(peek(source, "nodes")) == is_null(peek(source, "nodeSelector")))
        field_refuse(faults, field, "nodes", peek(source, "nodes"), "does not say which nodes the stage has",
                     "give either nodes or nodeSelector");
    spec->stages[spec->stage_count++] = (struct stage_spec){
        .name = text_at(source, "name"),
        .selector = field_selector(source, field, "nodeSelector", faults),
        .nodes = field_amount(source, field, "nodes", faults),
        .soak = field_seconds(source, field, "soak", 0, faults),
        .approval = true_at(source, "approval"),
    };
}

static void read_rollout(struct policy_spec *spec, jv source)
{
    jv on_failure = peek(source, "onFailure"), stages = peek(source, "stages");
    spec->pre_pull = jv_get_kind(peek(source, "prePull")) != JV_KIND_FALSE;
    spec->rolls_back = !same_text(text_of(on_failure), "Halt");
    if (!is_null(on_failure) && !is_among(text_of(on_failure), "Rollback Halt"))
        field_refuse(&spec->faults, "spec.rollout", "onFailure", on_failure, "is not known", "use Rollback or Halt");
    each_item (stage, stages)
        if (spec->stage_count < MOST_STAGES)
            read_stage(spec, stage);
    if (size_of(stages) > MOST_STAGES)
        field_refuse(&spec->faults, "spec.rollout", "stages", jv_number(size_of(stages)), "stages are too many",
                     "list 20 at most");
}

static void read_repair(struct policy_spec *spec, jv source)
{
    jv actions = peek(source, "actions"), *faults = &spec->faults;
    each_item (action, actions)
        if (!is_among(text_of(action), "Restart Reboot"))
            field_refuse(faults, "spec.repair", "actions", action, "is not an action", "use Restart or Reboot");
    spec->repair = (struct repair_spec){
        .enabled = is_object(source),
        .may_restart = is_null(actions) || has_text(actions, "Restart"),
        .may_reboot = has_text(actions, "Reboot"),
        .max_unhealthy = field_amount(source, "spec.repair", "maxUnhealthy", faults),
        .quiet_for = field_seconds(source, "spec.repair", "quietFor", DEFAULT_QUIET, faults),
        .test_timeout =
            field_seconds(peek(source, "test"), "spec.repair.test", "timeout", DEFAULT_TEST_TIMEOUT, faults),
        .signals = peek(source, "signals"),
        .test = peek(source, "test"),
    };
}

void spec_read(struct policy_spec *spec, jv source)
{
    *spec = (struct policy_spec){
        .source = jv_copy(source), .faults = jv_array(), .windows = jv_array(), .group_by = text_at(source, "groupBy")};
    spec->selector = field_selector(source, "spec", "nodeSelector", &spec->faults);
    if (is_null(spec->selector))
        spec->selector = jv_array();
    each_item (window, peek(source, "windows")) {
        scoped jv field = jv_string_fmt("spec.windows[%d]", size_of(spec->windows));
        push(&spec->windows, window_read(window, text_of(field), &spec->faults));
    }
    read_rollout(spec, peek(source, "rollout"));
    read_repair(spec, peek(source, "repair"));
}

void spec_free(struct policy_spec *spec)
{
    for (int i = 0; i < spec->stage_count; i++)
        jv_free(spec->stages[i].selector);
    jv_free(spec->source);
    jv_free(spec->faults);
    jv_free(spec->selector);
    jv_free(spec->windows);
}
