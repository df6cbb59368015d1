#include "statusd/members.h"

#include "common/stage/table.h"
#include "statusd/census.h"

#include <string.h>

static jv settings; /* This has the `data.members` of each family that has it. */
static jv by_class; /* This maps a class's key to the `member` of each placement, by the placement's key. */
static jv by_node;  /* This maps a node's name to the labels and annotations that are asked for, if it has any. */
static struct map changed;

static void touch_class(const char *class)
{
    each_field (placement, member, peek(by_class, class))
        map_add(&changed, text_at(member, "of"));
}

static void read_settings(void)
{
    value_replace(&settings, jv_array());
    each_row (it, table("family")) {
        scoped jv members = json_at(json_field(table_text(table("family"), it->key), "data"), "members");
        if (is_object(members))
            push(&settings, value_take(&members));
    }
}

static void read_placement(const char *key)
{
    scoped jv member = json_at(table_text(table("placement"), key), "member");
    const char *slash = strchr(key, '/'), *class = slash ? slash + 1 : key;
    if (same(member, peek(by_class, class, key)))
        return;
    touch_class(class);
    if (is_object(member))
        put(&by_class, value_take(&member), class, key);
    else
        drop(&by_class, class, key);
    if (!size_of(peek(by_class, class)))
        drop(&by_class, class);
    touch_class(class);
}

static jv details_of(struct span row)
{
    jv details = jv_null();
    each_item (setting, settings) {
        each_field (section, keys, setting) {
            struct span present = is_array(keys) ? json_field(row, text_of(section)) : (struct span){0};
            each_item (key, keys)
                if (json_field(present, text_of(key)).at)
                    put(&details, json_at(present, text_of(key)), text_of(section), text_of(key));
        }
    }
    if (!is_null(details)) {
        put(&details, json_at(row, "notReady"), "notReady");
        put(&details, json_at(row, "bootID"), "bootID");
    }
    return details;
}

static void read_node(const char *name)
{
    struct span row = table_text(table("node"), name);
    scoped jv class = json_at(row, "class"), details = details_of(row);
    if (same_text(text_of(class), census_class_of(name)) && same(details, peek(by_node, name)))
        return;
    touch_class(census_class_of(name));
    touch_class(text_of(class));
    if (is_null(details))
        drop(&by_node, name);
    else
        put(&by_node, value_take(&details), name);
}

static void read_object(const char *key)
{
    each_item (setting, settings) {
        size_t length = strlen(text_at(setting, "kind"));
        if (length && starts_with(key, text_at(setting, "kind")) && key[length] == '/')
            touch_class(census_class_of(key + length + 1));
    }
}

void members_on_commit(void)
{
    if (table("family")->changes.count)
        read_settings();
    if (!size_of(settings) && !size_of(by_class) && !size_of(by_node))
        return;
    each_change (it, table("placement"))
        read_placement(it->key);
    each_change (it, table("node"))
        read_node(it->key);
    each_change (it, table("object"))
        read_object(it->key);
}

struct map members_take_changed(void)
{
    struct map taken = changed;
    changed = (struct map){0};
    return taken;
}

jv members_of(const char *key, jv family)
{
    jv setting = peek(family, "data", "members");
    if (!is_object(setting))
        return jv_null();
    jv members = jv_object();
    each_row (node, table("node")) {
        each_field (placement, member, peek(by_class, census_class_of(node->key))) {
            if (!same_text(text_at(member, "of"), key))
                continue;
            scoped jv object = jv_string_fmt("%s/%s", text_at(setting, "kind"), node->key);
            jv entry = jv_copy(member);
            each_field (field, value, peek(by_node, node->key))
                put(&entry, jv_copy(value), text_of(field));
            put(&entry, table_get(table("object"), text_of(object)), "object");
            put(&members, entry, node->key);
        }
    }
    return members;
}
