#include "cli/plan/suspects.h"

#include "cli/plan/effects.h"

/* A RuntimeClass that rigger makes is a sign too, whatever the user has named it. Null if the pod shows none. */
static jv sign_of(jv pod, jv wanted_objects)
{
    scoped jv class = jv_string_fmt("RuntimeClass/%s", text_at(pod, "runtimeClass"));
    if (!is_null(peek_field(wanted_objects, class)))
        return jv_string_fmt("runtimeClassName %s", text_at(pod, "runtimeClass"));
    return copy_at(pod, "deviceSign");
}

static jv suspects_by_node(const struct snapshot *tables, jv wanted_objects)
{
    jv nodes = jv_object();
    scoped jv keys = map_sorted_keys(snapshot_rows(tables, "pod"));
    each_item (key, keys) {
        scoped jv pod = snapshot_get(tables, "pod", text_of(key)), set = daemonset_of_pod(pod);
        scoped jv sign = sign_of(pod, wanted_objects);
        bool operand = snapshot_text(tables, "live", text_of(set)).at;
        bool ends = true_at(pod, "deleting") || is_among(text_at(pod, "phase"), "Succeeded Failed");
        if (is_string(sign) && !operand && !ends)
            push_at(&nodes, text_at(pod, "node"), object_of("pod", jv_copy(key), "sign", value_take(&sign)));
    }
    return nodes;
}

void suspects_add(const struct source *source, jv wanted_objects, jv *forecast)
{
    scoped jv rows = jv_copy(*forecast);
    scoped jv by_node = size_of(rows) ? suspects_by_node(&source->judged, wanted_objects) : jv_null();
    each_field (key, row, rows) {
        scoped jv suspects = jv_array();
        each_item (suspect, peek(by_node, text_at(row, "node")))
            if (!has_text(peek(row, "users"), text_at(suspect, "pod")))
                push(&suspects, jv_copy(suspect));
        if (size_of(suspects) && !same_text(text_at(row, "flow"), "restart-only"))
            put(forecast, value_take(&suspects), text_of(key), "suspects");
    }
}
