#include "reconciler/health/vendors.h"

#include "common/base/fingerprint.h"
#include "common/stage/table.h"
#include "family/health-data.h"

static jv vendors;
static jv class_labels; /* This has those that were asked for, by the class's key. */
static jv pod_answers;  /* Those of vendors_of_pod in this commit. The pods of a DaemonSet have the same labels. */

static void add_vendors(jv *all, jv names, bool upgrading)
{
    each_item (name, names) {
        scoped jv data = json_at(table_text(table("family"), text_of(name)), "data");
        if (is_null(peek(data, "health")) || is_object(peek(data, "upgrade")) != upgrading)
            continue;
        jv vendor = health_data_parsed(peek(data, "health"));
        put(&vendor, jv_copy(name), "name");
        put(&vendor, copy_at(data, "upgrade"), "upgrade");
        push(all, vendor);
    }
}

bool vendors_update(void)
{
    value_replace(&pod_answers, jv_null());
    each_change (it, table("class")) {
        if (!is_null(peek(class_labels, it->key)))
            drop(&class_labels, it->key);
    }
    if (is_array(vendors) && !table("family")->changes.count)
        return false;
    scoped jv names = map_sorted_keys(&table("family")->rows);
    scoped jv all = jv_array();
    add_vendors(&all, names, true);
    add_vendors(&all, names, false);
    if (is_array(vendors) && same(all, vendors))
        return false;
    value_replace(&vendors, value_take(&all));
    return true;
}

void vendors_forget(void)
{
    value_replace(&vendors, jv_null());
    value_replace(&class_labels, jv_null());
    value_replace(&pod_answers, jv_null());
}

jv vendors_all(void)
{
    return vendors;
}

static jv sort_pod(jv labels)
{
    jv answer = object_of("labels", jv_copy(labels));
    each_item (vendor, vendors) {
        bool is_plugin = health_data_selects(vendor, "pluginPods", labels);
        if (is_plugin && is_null(peek(answer, "pluginOf")))
            put(&answer, jv_copy(vendor), "pluginOf");
        if (is_null(peek(answer, "operandOf")) && (is_plugin || health_data_selects(vendor, "driverPods", labels) ||
                                                   health_data_selects(vendor, "otherPods", labels)))
            put(&answer, jv_copy(vendor), "operandOf");
    }
    return answer;
}

jv vendors_of_pod(struct span labels)
{
    scoped jv key = hash_text(fingerprint_bytes(labels.at, labels.length));
    if (is_null(peek_field(pod_answers, key))) {
        scoped jv parsed = json_value_recent(labels);
        put(&pod_answers, sort_pod(parsed), text_of(key));
    }
    return peek_field(pod_answers, key);
}

jv vendors_class_labels(const char *class)
{
    struct span row = table_text(table("class"), class);
    if (row.at && is_null(peek(class_labels, class))) {
        scoped jv labels = json_at(row, "labels");
        put(&class_labels, is_object(labels) ? value_take(&labels) : jv_object(), class);
    }
    return peek(class_labels, class);
}

bool vendor_has_node(jv vendor, jv devices, const char *class)
{
    each_field (resource, amounts, devices) {
        if (health_data_has_resource(vendor, text_of(resource)))
            return true;
    }
    return health_data_selects(vendor, "nodes", vendors_class_labels(class));
}
