#include "validator/views.h"

#include "common/format/json.h"

#include <stdlib.h>

enum { NAMES_SHOWN = 3 };

struct index nodes_by_class;

/* In each of these, the name of a group is a view's canonical text. */
struct resource_views {
    struct index classes;
    struct index named; /* those of the classes that are named */
    struct index nodes; /* the nodes of those */
};

void views_set(struct map *views, const char *resource, const char *class, jv view, bool named)
{
    struct entry *entry = map_add(views, resource);
    struct resource_views *own = entry->value = entry->value ? entry->value : allocate(sizeof *own);
    scoped jv text = json_text(view);
    const char *group = is_null(view) ? NULL : text_of(text), *named_group = named ? group : NULL;
    if (!same_text(index_group(&own->named, class), named_group)) {
        for (size_t i = 0; i < index_count(&nodes_by_class, class); i++)
            index_set(&own->nodes, index_member(&nodes_by_class, class, i), named_group);
    }
    index_set(&own->named, class, named_group);
    index_set(&own->classes, class, group);
    if (own->classes.members.count == 0)
        free(map_remove(views, resource));
}

void views_move_node(struct map *views, const char *resource, const char *class, const char *node, bool joins)
{
    struct resource_views *own = map_get(views, resource);
    if (own)
        index_set(&own->nodes, node, joins ? index_group(&own->named, class) : NULL);
}

static jv nodes_of(const struct resource_views *own, const char *group, bool all_names)
{
    size_t count = index_count(&own->nodes, group);
    jv names = jv_array();
    for (size_t i = 0; i < count && (all_names || i < NAMES_SHOWN); i++)
        push(&names, jv_string(index_member(&own->nodes, group, i)));
    return object_of("count", jv_number((double)count), "names", names);
}

jv views_of(const struct map *views, const char *resource)
{
    const struct resource_views *own = map_get(views, resource);
    scoped jv groups = own ? map_sorted_keys(&own->classes.groups) : jv_null();
    scoped jv distinct = jv_array();
    each_item (group, groups) {
        scoped jv view = json_parse(text_of(group), (size_t)size_of(group));
        if (is_string(peek(view, "$error")))
            return fail("%s", text_at(view, "$error"));
        if (index_count(&own->named, text_of(group)))
            put(&view, nodes_of(own, text_of(group), true_at(view, "allNames")), "nodes");
        push(&distinct, value_take(&view));
    }
    return value_take(&distinct);
}
