#include "reconciler/apply/retain.h"

#include "common/format/placement.h"
#include "common/program/options.h"
#include "common/stage/table.h"
#include "reconciler/apply/compare.h"
#include "reconciler/apply/relabel.h"

#define POD_SPEC "spec", "template", "spec"

static void retain_selector(jv *wanted, jv live, jv row)
{
    jv present = peek(live, POD_SPEC, "nodeSelector");
    if (same(present, peek(*wanted, POD_SPEC, "nodeSelector")) || (is_object(row) && !true_at(row, "nodeSelector")))
        return;
    put(wanted, json_text(peek(*wanted, POD_SPEC, "nodeSelector")), "metadata", "annotations",
        NEXT_SELECTOR_ANNOTATION);
    put(wanted, jv_copy(present), POD_SPEC, "nodeSelector");
}

static void retain_tolerations(jv *wanted, jv live, jv row)
{
    jv needed = is_object(row) ? peek(row, "tolerations") : peek(live, POD_SPEC, "tolerations");
    scoped jv missing = tolerations_without(needed, peek(*wanted, POD_SPEC, "tolerations"));
    scoped jv own_before = annotation_value(peek(live, "metadata", "annotations"), OWN_TOLERATIONS_ANNOTATION);
    scoped jv all = copy_at(*wanted, POD_SPEC, "tolerations"), own = jv_copy(all);
    each_item (toleration, missing) {
        if (same_text(text_at(toleration, "effect"), "NoSchedule"))
            continue;
        scoped jv alone = JV_ARRAY(jv_copy(toleration)), foreign = tolerations_without(alone, own_before);
        push(&all, jv_copy(toleration));
        if (!size_of(foreign))
            push(&own, jv_copy(toleration));
    }
    if (size_of(all))
        put(wanted, value_take(&all), POD_SPEC, "tolerations");
    put(wanted, json_text(own), "metadata", "annotations", OWN_TOLERATIONS_ANNOTATION);
}

static bool is_on_delete(jv daemonset)
{
    return same_text(text_at(daemonset, "spec", "updateStrategy", "type"), "OnDelete");
}

jv compare_retaining(const char *key, jv wanted, jv live, jv family)
{
    if (!daemonset_is_placed(wanted))
        return compare_relabelling(key, wanted, live, family);
    /* A new object has nothing to retain, and a dry run shows where the object is headed. */
    bool retains = !is_null(live) && !option_on("dry-run");
    scoped jv row = retains ? table_get(table("retention"), key) : jv_object(), next = jv_copy(wanted);
    retain_selector(&next, live, row);
    retain_tolerations(&next, live, row);
    if (is_on_delete(wanted) || !retains)
        return compare(next, live, family);
    /* With RollingUpdate, Kubernetes would replace the pods under running jobs. So the DaemonSet stays OnDelete until
     * the planner says that all its pods are up to date. */
    if (!is_on_delete(live) || same(peek(row, "rolled"), peek(live, "metadata", "generation"))) {
        scoped jv difference = compare(next, live, family);
        if (!true_at(difference, "restarts") && !true_at(difference, "moves"))
            return value_take(&difference);
    }
    put(&next, object_of("type", jv_string("OnDelete")), "spec", "updateStrategy");
    return compare(next, live, family);
}
