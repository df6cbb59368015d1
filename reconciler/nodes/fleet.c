#include "reconciler/nodes/fleet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/index.h"
#include "common/stage/table.h"

#define POD_SCOPE "Pod/node/"
/* A family's rules may note a node's operating system and kernel here. */
#define SYSTEM_ANNOTATION "rigger/system"

struct map fleet_nodes, fleet_touched;
static struct map classes, timed;
/* Each member is a placement's key, FAMILY/CLASS. Its group is the resource that governs it, or is about to lose it. */
static struct index governed, leaving;
static double earliest = INFINITY;

struct node *fleet_node(const char *name)
{
    struct entry *entry = map_add(&fleet_nodes, name);
    if (!entry->value) {
        struct node *node = entry->value = allocate(sizeof *node);
        node->name = entry->key;
        node->fault = jv_null();
    }
    return entry->value;
}

struct node_counts *fleet_counts(struct node *node, const struct family *family)
{
    if (family->index >= node->counted_families) {
        struct node_counts *more = allocate((size_t)(family->index + 1) * sizeof *more);
        for (int i = 0; i < node->counted_families; i++)
            more[i] = node->counts[i];
        free(node->counts);
        node->counts = more;
        node->counted_families = family->index + 1;
    }
    return &node->counts[family->index];
}

static void node_free(void *value)
{
    jv_free(((struct node *)value)->fault);
    free(((struct node *)value)->counts);
    free(value);
}

void fleet_touch(struct node *node)
{
    map_add(&fleet_touched, node->name)->value = node;
}

void fleet_touch_all(void)
{
    each_entry (it, &fleet_nodes)
        fleet_touch(it->value);
}

static void touch_class(struct node_class *class)
{
    struct node *node = NULL;
    TAILQ_FOREACH (node, &class->nodes, in_class)
        fleet_touch(node);
}

static void touch_classes(const struct index *placements, const char *resource)
{
    for (size_t i = 0; i < index_count(placements, resource); i++)
        touch_class(map_get(&classes, strchr(index_member(placements, resource, i), '/') + 1));
}

void fleet_touch_rollout(const char *key)
{
    touch_classes(&governed, key);
    touch_classes(&leaving, key);
}

static void index_placements(const struct node_class *class, bool present)
{
    each_field (family, placement, class->placements) {
        scoped jv key = jv_string_fmt("%s/%s", text_of(family), class->key);
        index_set(&governed, text_of(key), present ? text_at(placement, "upgrade") : NULL);
        index_set(&leaving, text_of(key), present ? text_at(placement, "gated", "from") : NULL);
    }
}

static void read_placements(struct node_class *class)
{
    scoped jv placements = jv_object();
    each_family (family) {
        scoped jv key = jv_string_fmt("%s/%s", family->name, class->key);
        scoped jv row = table_get(table("placement"), text_of(key));
        put(&placements,
            object_of("upgrade", copy_at(row, "upgrade"), "assignment", copy_at(row, "assignment"), "gated",
                      copy_at(row, "gated"), "labels", copy_at(row, "labels")),
            family->name);
    }
    struct span row = table_text(table("class"), class->key);
    scoped jv labels = json_at(row, "labels");
    scoped jv system = JV_ARRAY(json_at(json_field(row, "annotations"), SYSTEM_ANNOTATION), json_at(row, "info"));
    class->system = hash_value(system);
    if (same(class->placements, placements) && same(class->labels, labels))
        return;
    index_placements(class, false);
    value_replace(&class->placements, value_take(&placements));
    index_placements(class, true);
    value_replace(&class->labels, value_take(&labels));
    touch_class(class);
}

static struct node_class *class_of(const char *key)
{
    struct entry *entry = map_add(&classes, key);
    if (!entry->value) {
        struct node_class *class = entry->value = allocate(sizeof *class);
        *class = (struct node_class){.key = entry->key, .labels = jv_null(), .placements = jv_null()};
        TAILQ_INIT(&class->nodes);
        read_placements(class);
    }
    return entry->value;
}

static void class_free(void *value)
{
    struct node_class *class = value;
    jv_free(class->labels);
    jv_free(class->placements);
    free(class);
}

static void read_node(struct node *node)
{
    struct span row = table_text(table("node"), node->name), field = json_field(row, "class");
    scoped jv key = field.at ? json_parse(field.at, field.length) : jv_null();
    struct node_class *before = node->class;
    if (before)
        TAILQ_REMOVE(&before->nodes, node, in_class);
    node->class = row.at ? class_of(text_of(key)) : NULL;
    if (node->class)
        TAILQ_INSERT_TAIL(&node->class->nodes, node, in_class);
    if (before && TAILQ_EMPTY(&before->nodes)) {
        index_placements(before, false);
        class_free(map_remove(&classes, before->key));
    }
    fleet_touch(node);
}

static void touch_due(double now)
{
    earliest = INFINITY;
    each_entry (it, &timed) {
        struct node *node = it->value;
        if (node->due <= now)
            fleet_touch(node);
        else
            earliest = fmin(earliest, node->due);
    }
}

void fleet_update(double now)
{
    if (table("family")->changes.count)
        each_entry (it, &classes)
            read_placements(it->value);
    each_change (it, table("placement")) {
        const char *slash = strchr(it->key, '/');
        struct node_class *class = slash ? map_get(&classes, slash + 1) : NULL;
        if (class)
            read_placements(class);
    }
    each_change (it, table("node"))
        read_node(fleet_node(it->key));
    each_change (it, table("synced"))
        if (starts_with(it->key, POD_SCOPE))
            fleet_touch(fleet_node(it->key + strlen(POD_SCOPE)));
    if (now >= earliest)
        touch_due(now);
}

void fleet_set_due(struct node *node, double due)
{
    node->due = due;
    if (due) {
        map_add(&timed, node->name)->value = node;
        earliest = fmin(earliest, due);
    } else {
        map_remove(&timed, node->name);
    }
}

bool fleet_sees_pods(const struct node *node)
{
    scoped jv key = jv_string_fmt(POD_SCOPE "%s", node->name);
    struct span row = table_text(table("synced"), text_of(key));
    return row.at && !json_field(row, "error").at;
}

void fleet_settle(void)
{
    each_entry (it, &fleet_touched) {
        struct node *node = it->value;
        if (!node->class && LIST_EMPTY(&node->workloads) && LIST_EMPTY(&node->operands) && LIST_EMPTY(&node->tasks))
            node_free(map_remove(&fleet_nodes, it->key));
    }
    map_clear(&fleet_touched, NULL);
}

void fleet_forget(void)
{
    map_clear(&fleet_touched, NULL);
    map_clear(&timed, NULL);
    map_clear(&fleet_nodes, node_free);
    map_clear(&classes, class_free);
    index_clear(&governed);
    index_clear(&leaving);
    earliest = INFINITY;
}
