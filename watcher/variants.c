#include "watcher/variants.h"

#include "common/base/index.h"
#include "common/base/loop.h"
#include "common/format/overlay-select.h"
#include "common/format/placement.h"
#include "common/format/pod-state.h"
#include "common/format/variant.h"
#include "common/stage/table.h"
#include "watcher/labels.h"
#include "watcher/nodes.h"
#include "watcher/pods.h"
#include "watcher/source.h"

#include <stdlib.h>
#include <string.h>

/* The DaemonSet controller may be making a pod for a node at the moment that its label changes. A handover lasts at
 * least this long, so that such a pod shows. One that comes later still is kept out by the variant's anti-affinity. */
static const double SETTLING_SECONDS = 1;

struct followed_node {
    const char *name;
    jv marks;     /* the marks that it was given, as a set */
    jv handovers; /* its labels that say that it is in a handover */
    jv first;     /* by the name of a base, the UID of the first pod that it was seen to have */
    struct timer settling;
};

static jv selected;               /* By an overlay's key, this has the labels under its `nodes`. */
static struct map classes;        /* This is the set of classes whose nodes are followed. */
static struct map followed;       /* This maps a node's name to its struct followed_node. */
static struct index pods_by_host; /* This has the pods of those nodes, as the row of a pod that is gone names none. */

static void follow_overlay(const char *key)
{
    struct span text = table_text(table("object"), key);
    scoped jv row = span_mentions(text, "\"" OVERLAY_LABEL "\"") ? json_value(text) : jv_null();
    scoped jv select = is_object(row) ? overlay_select(peek(row, "summary", "overlay")) : jv_null();
    scoped jv nodes = overlay_nodes(select);
    if (failed(nodes))
        value_replace(&nodes, jv_null());
    if (same(nodes, peek(selected, key)))
        return;
    each_field (name, value, nodes)
        label_count_selector(name, value, 1);
    each_field (name, value, peek(selected, key))
        label_count_selector(name, value, -1);
    if (is_null(nodes))
        drop(&selected, key);
    else
        put(&selected, value_take(&nodes), key);
}

static bool is_handover(jv key, jv value)
{
    return starts_with(text_of(key), VARIANT_PREFIX) && starts_with(text_of(value), VARIANT_HANDOVER);
}

static void follow_class(const char *id)
{
    struct span text = table_text(table("class"), id);
    scoped jv labels = span_mentions(text, "\"" VARIANT_PREFIX) ? json_at(text, "labels") : jv_null();
    map_remove(&classes, id);
    each_field (key, value, labels)
        if (is_handover(key, value) || starts_with(text_of(key), VARIANT_DUE_PREFIX))
            map_add(&classes, id);
}

static bool has_old_image(jv pod)
{
    scoped jv revisions = table_get(table("revision"), text_at(pod, "owner", "uid"));
    if (is_null(revisions) || revision_is_current(revisions, text_at(pod, "labels", REVISION_LABEL)))
        return false;
    scoped jv key = jv_string_fmt("DaemonSet/%s/%s", text_at(pod, "namespace"), text_at(pod, "owner", "name"));
    scoped jv spec = json_at(table_text(table("live"), text_of(key)), "spec");
    jv image = peek(peek_item(peek(spec, "template", "spec", "containers"), 0), "image");
    return is_string(image) && !same(image, peek(pod, "image"));
}

static jv base_of(jv pod)
{
    const char *owner = text_at(pod, "owner", "name"), *id = text_at(pod, "labels", VARIANT_LABEL);
    size_t suffix = *id && strlen(id) < strlen(owner) ? strlen(id) + 1 : 0;
    return jv_string_sized(owner, (int)(strlen(owner) - suffix));
}

static void add_mark(jv *marks, const char *start, jv base)
{
    scoped jv mark = jv_string_fmt("%s%s", start, text_of(base));
    put(marks, jv_true(), text_of(mark));
}

/* A pod that is made in place of the one that was spared is not spared in its turn, however fast it gets ready. */
static bool is_first(struct followed_node *node, jv base, jv pod)
{
    if (is_null(peek_field(node->first, base)))
        put(&node->first, copy_at(pod, "uid"), text_of(base));
    return same(peek_field(node->first, base), peek(pod, "uid"));
}

static jv marks_of(struct followed_node *node)
{
    jv marks = node->settling.armed ? object_of(MARK_SETTLING, jv_true()) : jv_object();
    const char *key = NULL;
    for (size_t i = 0; (key = index_member(pods_by_node(), node->name, i)); i++) {
        scoped jv pod = table_get(table("pod"), key);
        if (!same_text(text_at(pod, "owner", "kind"), "DaemonSet"))
            continue;
        scoped jv base = base_of(pod);
        index_set(&pods_by_host, key, node->name);
        add_mark(&marks, MARK_POD, base);
        if (is_first(node, base, pod) && (true_at(pod, "ready") || true_at(pod, "mainReady")) &&
            !true_at(pod, "deleting"))
            add_mark(&marks, MARK_WORKS, base);
        if (has_old_image(pod))
            add_mark(&marks, MARK_OUTDATED, base);
    }
    return marks;
}

static void set_marks(struct followed_node *node, jv marks)
{
    each_field (mark, unused, marks)
        if (!true_at(node->marks, text_of(mark)))
            node_count_mark(node->name, text_of(mark), 1);
    each_field (mark, unused, node->marks)
        if (!true_at(marks, text_of(mark)))
            node_count_mark(node->name, text_of(mark), -1);
    value_replace(&node->marks, jv_copy(marks));
}

static void forget_pods(const char *name)
{
    while (index_count(&pods_by_host, name)) {
        scoped jv key = jv_string(index_member(&pods_by_host, name, 0));
        index_set(&pods_by_host, text_of(key), NULL);
    }
}

static void mark(void *data)
{
    struct followed_node *node = data;
    forget_pods(node->name);
    scoped jv marks = marks_of(node);
    set_marks(node, marks);
}

static void unfollow(struct followed_node *node)
{
    timer_cancel(&node->settling);
    forget_pods(node->name);
    set_marks(node, jv_null());
    jv_free(node->handovers);
    jv_free(node->first);
    free(map_remove(&followed, node->name));
}

static void follow_node(const char *name)
{
    scoped jv class = json_at(table_text(table("node"), name), "class");
    struct followed_node *node = map_get(&followed, name);
    if (!map_find(&classes, text_of(class))) {
        if (node)
            unfollow(node);
        return;
    }
    if (!node) {
        struct entry *entry = map_add(&followed, name);
        node = entry->value = allocate(sizeof *node);
        *node = (struct followed_node){entry->key, jv_null(), jv_null(), jv_null(), {.fire = mark, .data = node}};
    }
    scoped jv labels = json_at(table_text(table("class"), text_of(class)), "labels");
    scoped jv handovers = jv_object();
    each_field (key, value, labels) {
        if (!is_handover(key, value))
            continue;
        put(&handovers, jv_true(), text_of(key));
        if (!source.once && !true_at(node->handovers, text_of(key)))
            timer_set(&node->settling, SETTLING_SECONDS);
    }
    value_replace(&node->handovers, value_take(&handovers));
    mark(node);
}

static void follow_classes(void)
{
    each_change (class, table("class"))
        follow_class(class->key);
}

/* Gives the names of the nodes whose marks may have changed. */
static void find_due(struct map *due)
{
    each_change (node, table("node"))
        map_add(due, node->key);
    each_change (pod, table("pod")) {
        scoped jv node = json_at(table_text(table("pod"), pod->key), "node");
        if (map_find(&followed, text_of(node)))
            map_add(due, text_of(node));
        if (index_group(&pods_by_host, pod->key))
            map_add(due, index_group(&pods_by_host, pod->key));
    }
    if (table("revision")->changes.count + table("live")->changes.count == 0)
        return;
    each_entry (node, &followed)
        map_add(due, node->key);
}

void variants_settle(void)
{
    each_change (object, table("object"))
        if (starts_with(object->key, "ConfigMap/"))
            follow_overlay(object->key);
    nodes_settle();
    follow_classes();
    if (classes.count + followed.count == 0)
        return;
    struct map due = {0};
    find_due(&due);
    each_entry (node, &due)
        follow_node(node->key);
    map_clear(&due, NULL);
    follow_classes(); /* A mark moves its node to another class, which is followed as well. */
}
