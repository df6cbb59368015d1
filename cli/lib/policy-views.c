#include "cli/lib/policy-views.h"

#include "cli/lib/settings.h"
#include "common/rules/rule.h"

jv policy_views_add(const struct survey *survey, jv *result)
{
    if (snapshot_rows(survey->tables, "maintenance")->count == 0)
        return jv_null();
    scoped jv input =
        object_of("survey", jv_copy(*result), "maintenance", snapshot_table(survey->tables, "maintenance"), "kubectl",
                  settings_kubectl(), "ofNode", jv_bool(survey->node != NULL));
    scoped jv amended = rule_call("cli/jq/rollouts", "amend", "amend", input);
    if (failed(amended))
        return value_take(&amended);
    value_replace(result, value_take(&amended));
    return jv_null();
}
