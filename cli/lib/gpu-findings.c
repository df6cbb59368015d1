#include "cli/lib/gpu-findings.h"

#include "cli/lib/settings.h"

static bool is_offered_by_dra(jv entry)
{
    each_field (name, units, peek(entry, "offers")) {
        if (!is_extended_resource(text_of(name)))
            return true;
    }
    return false;
}

static jv finding_for(const struct gpu_node *node, jv entry)
{
    double all = number_at(entry, "gpus"), bad = all - number_at(entry, "healthy");
    bool down = true_at(node->facts, "notReady"), by_dra = is_offered_by_dra(entry) && !down;
    jv words = by_dra ? JV_ARRAY(jv_string("get"), jv_string("resourceslices"), jv_string("-o"), jv_string("yaml"),
                                 jv_string_fmt("--field-selector=spec.nodeName=%s", node->name))
                      : JV_ARRAY(jv_string("describe"), jv_string("node"), jv_string(node->name));
    jv cause = down ? jv_string("the node is not ready")
                    : jv_string_fmt("%.0f of its %.0f GPUs %s %s", bad, all, bad == 1 ? "is" : "are",
                                    by_dra ? "tainted or missing in its ResourceSlices" : "missing or not allocatable");
    return object_of("level", jv_string("problem"), "topic", jv_string("devices"), "cause", cause, "fix",
                     jv_string("see which, and repair the node"), "command", jv_array_concat(settings_kubectl(), words),
                     "example", jv_string(node->name));
}

jv gpu_finding(const struct inventory *inventory, jv by_node, bool any)
{
    jv finding = jv_null();
    scoped jv names = jv_array();
    each_entry (member, &inventory->nodes) {
        const struct gpu_node *node = member->value;
        bool is_told = true_at(node->facts, "notReady") || !is_null(gpu_node_fault(node, false));
        each_item (entry, peek(by_node, node->name)) {
            bool counts = any ? is_object(peek(entry, "offers")) : is_offered_by_dra(entry) && !is_told;
            if (!counts || number_at(entry, "healthy") >= number_at(entry, "gpus"))
                continue;
            if (is_null(finding))
                finding = finding_for(node, entry);
            push(&names, jv_string(node->name));
            break;
        }
    }
    if (!is_null(finding))
        put(&finding, value_take(&names), "nodes");
    return finding;
}
