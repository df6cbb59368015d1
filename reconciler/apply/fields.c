#include "reconciler/apply/fields.h"

#include "common/format/json.h"

/* The finalizers on an object are another controller's, also if that writes under a predecessor's name. */
static jv without_finalizers(jv set)
{
    jv rest = jv_copy(set);
    drop(&rest, "f:metadata", "f:finalizers");
    if (!size_of(peek(rest, "f:metadata")))
        drop(&rest, "f:metadata");
    return rest;
}

static bool is_theirs(jv entry, jv managers)
{
    if (!is_null(peek(entry, "subresource")) || !has_text(managers, text_at(entry, "manager")))
        return false;
    scoped jv rest = without_finalizers(peek(entry, "fieldsV1"));
    return size_of(rest) || is_null(peek(entry, "fieldsV1", "f:metadata", "f:finalizers"));
}

static bool is_ours(jv entry)
{
    return is_null(peek(entry, "subresource")) && same_text(text_at(entry, "manager"), FIELD_MANAGER);
}

jv fields_owned(jv live, jv others)
{
    jv fields = jv_null(), entries = peek(live, "metadata", "managedFields");
    each_item (entry, entries) {
        jv set = peek(entry, "fieldsV1");
        if (is_object(set) && (is_ours(entry) || is_theirs(entry, others)))
            fields = is_null(fields) ? jv_copy(set) : jv_object_merge_recursive(fields, jv_copy(set));
    }
    return fields;
}

bool fields_have_manager(jv live, jv managers)
{
    jv entries = peek(live, "metadata", "managedFields");
    each_item (entry, entries) {
        if (is_theirs(entry, managers))
            return true;
    }
    return false;
}

const char *fields_last_editor(jv live)
{
    jv last = jv_null();
    each_item (entry, peek(live, "metadata", "managedFields"))
        if (!is_ours(entry) && is_null(peek(entry, "subresource")) &&
            strcmp(text_at(entry, "time"), text_at(last, "time")) >= 0)
            last = entry;
    return text_at(last, "manager");
}

jv fields_adopted(jv live, jv managers)
{
    jv adopted = jv_array(), entries = peek(live, "metadata", "managedFields");
    each_item (entry, entries) {
        if (!is_ours(entry) && !is_theirs(entry, managers))
            push(&adopted, jv_copy(entry));
    }
    scoped jv fields = fields_owned(live, managers);
    push(&adopted, object_of("manager", jv_string(FIELD_MANAGER), "operation", jv_string("Apply"), "apiVersion",
                             copy_at(live, "apiVersion"), "fieldsType", jv_string("FieldsV1"), "fieldsV1",
                             without_finalizers(fields)));
    return adopted;
}

/* Whether it is one of Go's zero values, which the API server does not store unless the field is a pointer. */
static bool is_zero(jv value)
{
    each_field (key, child, value) {
        if (!is_zero(child))
            return false;
    }
    return is_object(value) || (!is_true(value) && size_of(value) == 0 && number_of(value) == 0);
}

/* A key that the item leaves out, such as a port's protocol, is one that the server fills in. */
static bool has_keys(jv item, jv keys)
{
    each_field (name, value, keys) {
        jv own = peek_field(item, name);
        if (!is_null(own) && !same(own, value))
            return false;
    }
    return is_object(keys);
}

/* The owned fields of a list whose items have merge keys, such as `env`. They and the list's items are sorted into bins
 * by the first merge key, so that matching them takes linear time. That key is `name`, `mountPath`, `containerPort` or
 * `port`, which the server never fills in. */
struct keyed {
    jv first_key; /* the name of that key; null if the list is not keyed */
    jv entries;   /* bins of [keys, fields] */
};

static void keyed_free(struct keyed *keyed)
{
    jv_free(keyed->first_key);
    jv_free(keyed->entries);
}
#define scoped_keyed __attribute__((cleanup(keyed_free))) struct keyed

static jv bin_name(jv item, jv first_key)
{
    jv value = is_null(first_key) ? item : peek_field(item, first_key);
    return is_string(value) ? jv_copy(value) : is_null(value) ? jv_string("") : json_text(value);
}

/* Lent: the bin that the item belongs in. */
static jv bin_of(jv bins, jv item, jv first_key)
{
    scoped jv name = bin_name(item, first_key);
    return peek_field(bins, name);
}

/* Consumes `member`. */
static void add_to_bin(jv *bins, jv item, jv first_key, jv member)
{
    jv name = bin_name(item, first_key), bin = jv_copy(peek_field(*bins, name));
    *bins = jv_object_set(*bins, jv_copy(name), jv_null());
    push(&bin, member);
    *bins = jv_object_set(*bins, name, bin);
}

static jv binned(jv items, jv first_key)
{
    jv bins = jv_object();
    each_item (item, items)
        add_to_bin(&bins, item, first_key, jv_copy(item));
    return bins;
}

static struct keyed keyed_of(jv fields)
{
    struct keyed keyed = {jv_null(), jv_object()};
    each_field (name, set, fields) {
        if (!starts_with(text_of(name), "k:"))
            continue;
        scoped jv keys = jv_object();
        struct span rest = {text_of(name) + 2, (size_t)size_of(name) - 2};
        for (struct span key, value; json_next(&rest, &key, &value) && key.at;) {
            jv key_name = json_string((struct span){key.at - 1, key.length + 2});
            keyed.first_key = is_null(keyed.first_key) ? jv_copy(key_name) : keyed.first_key;
            keys = jv_object_set(keys, key_name, json_value(value));
        }
        add_to_bin(&keyed.entries, keys, keyed.first_key, JV_ARRAY(jv_copy(keys), jv_copy(set)));
    }
    return keyed;
}

/* `entries` and `live` are the item's bins. */
static bool item_covered(jv entries, jv wanted, jv live)
{
    each_item (entry, entries) {
        if (!has_keys(wanted, peek_item(entry, 0)))
            continue;
        each_item (present, live) {
            if (has_keys(present, peek_item(entry, 0)) && fields_cover(peek_item(entry, 1), wanted, present))
                return true;
        }
    }
    each_item (present, live) {
        if (same(present, wanted))
            return true;
    }
    return false;
}

static bool items_covered(jv fields, jv wanted, jv live)
{
    scoped_keyed keyed = keyed_of(fields);
    scoped jv present = binned(live, keyed.first_key);
    each_item (item, wanted) {
        if (!item_covered(bin_of(keyed.entries, item, keyed.first_key), item, bin_of(present, item, keyed.first_key)))
            return false;
    }
    return true;
}

static jv child_fields(jv fields, jv key)
{
    scoped jv name = jv_string_concat(jv_string_append_str(jv_string_empty(size_of(key) + 2), "f:"), jv_copy(key));
    return peek_field(fields, name);
}

bool fields_cover(jv fields, jv wanted, jv live)
{
    if (!is_object(fields))
        return same(wanted, live) || (is_null(live) && is_zero(wanted));
    if (size_of(fields) == 0)
        return !is_null(live) || is_zero(wanted);
    each_field (key, value, wanted) {
        if (!fields_cover(child_fields(fields, key), value, peek_field(live, key)))
            return false;
    }
    return !is_array(wanted) || items_covered(fields, wanted, live);
}

/* Lent: the first item that has the keys, or null. */
static jv item_with(jv items, jv keys)
{
    each_item (item, items) {
        if (has_keys(item, keys))
            return item;
    }
    return jv_null();
}

static jv items_affected(const struct keyed *keyed, jv wanted, jv live)
{
    jv kept = jv_array();
    scoped jv bins = binned(wanted, keyed->first_key);
    each_item (present, live) {
        jv entry = jv_null(), candidates = bin_of(keyed->entries, present, keyed->first_key);
        each_item (candidate, candidates)
            entry = has_keys(present, peek_item(candidate, 0)) ? candidate : entry;
        jv alike = bin_of(bins, present, keyed->first_key);
        jv next = is_null(entry) ? peek_item(alike, 0) : item_with(alike, peek_item(entry, 0));
        if (!is_null(entry) || !is_null(next))
            push(&kept, fields_affected(peek_item(entry, 1), next, present));
    }
    return kept;
}

jv fields_affected(jv fields, jv wanted, jv live)
{
    if (is_array(live)) {
        scoped_keyed keyed = keyed_of(fields);
        return is_null(keyed.first_key) ? jv_copy(live) : items_affected(&keyed, wanted, live);
    }
    if (!is_object(live) || size_of(fields) == 0)
        return jv_copy(live);
    jv kept = jv_object();
    each_field (key, value, live) {
        jv owned = child_fields(fields, key), next = peek_field(wanted, key);
        if (!is_null(owned) || !is_null(next))
            kept = jv_object_set(kept, jv_copy(key), fields_affected(owned, next, value));
    }
    return kept;
}
