#include "reconciler/health/vendors.h"

#include "common/stage/table.h"
#include "family/health-data.h"

static jv vendors;
static jv class_labels; /* This has those that were asked for, by the class's key. */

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
}

jv vendors_all(void)
{
    return vendors;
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
