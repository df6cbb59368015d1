/* All pods of the nodes that `workloadsOf` selects. Each node has a reflector while they are few. Past that, one
 * reflector sees the whole cluster and drops the pods of other nodes unread, until no node is selected. */
#include "watcher/workloads.h"
#include "common/program/options.h"
#include "common/stage/table.h"
#include "watcher/pods.h"
#include "watcher/scope.h"
#include "watcher/source.h"
#include <stdlib.h>

enum { NODE_REFLECTORS_MOST = 32 };

struct site {
    bool wanted;
    bool in_wide;  /* the wide reflector has been told of it */
    bool complete; /* its pods have been listed */
    bool pending;  /* they have not, and that has not failed either */
    struct reflector *reflector;
};

static struct map sites;
static struct reflector *wide;
static bool wide_has_strays;

void workloads_want(const char *node, bool wanted)
{
    struct site *site = map_get(&sites, node);
    wanted |= has_text(option("pods-of"), node);
    if (wanted == (site && site->wanted))
        return;
    if (!site)
        site = map_add(&sites, node)->value = allocate(sizeof *site);
    site->wanted = wanted;
    source_note_change();
}

static bool on_selected_node(const struct scanned *pod)
{
    struct span name;
    scan_fields(pod->spec, NAMES("nodeName"), &name);
    scoped jv node = json_string(name);
    return map_find(&sites, text_of(node)) != NULL;
}

static jv scope_of(const char *node)
{
    scoped jv everywhere = jv_object();
    return node ? scope_with_field(everywhere, "spec.nodeName", node) : value_take(&everywhere);
}

/* Of one node, or with NULL of all that are selected. */
static struct reflector *open_reflector(const char *node)
{
    scoped jv description = object_of("apiVersion", jv_string("v1"), "kind", jv_string("Pod"), "resource",
                                      jv_string("pods"), "namespaced", jv_true());
    scoped jv scope = scope_of(node);
    return reflector_open(&(struct reflector){.kind = kind_get(description),
                                              .sink = &pod_sink,
                                              .scope = scope,
                                              .busy = true,
                                              .wants = node ? NULL : on_selected_node});
}

static void publish(const char *node, jv row)
{
    scoped jv key = jv_string_fmt("Pod/node/%s", node);
    table_put(table("synced"), text_of(key), row);
}

static void leave(const char *node, struct site *site)
{
    reflector_close(site->reflector);
    if (wide) {
        for (size_t i = index_count(pods_by_node(), node); i-- > 0;)
            reflector_release(wide, index_member(pods_by_node(), node, i));
        wide_has_strays |= wide->state == REFLECTOR_LISTING;
    }
    publish(node, jv_null());
    free(map_remove(&sites, node));
}

/* A list that was under way when a node left may have brought its pods back. */
static void release_strays(void)
{
    each_entry (it, &wide->held) {
        const char *node = index_group(pods_by_node(), it->key);
        if (!node || !map_find(&sites, node))
            reflector_release(wide, it->key);
    }
    wide_has_strays = false;
}

/* The reflector that speaks for the node. Its own serves until the wide one has taken over. */
static const struct reflector *reflector_of(const char *node, struct site *site)
{
    struct reflector *shared = wide;
    if (!shared) {
        site->reflector = site->reflector ? site->reflector : open_reflector(node);
        return site->reflector;
    }
    if (!site->in_wide) {
        scoped jv scope = scope_of(node);
        reflector_extend(shared, scope);
        site->in_wide = true;
    }
    if (site->reflector && reflector_complete(shared)) {
        reflector_close(site->reflector);
        site->reflector = NULL;
    }
    return site->reflector ? site->reflector : shared;
}

static void follow(const char *node, struct site *site)
{
    const struct reflector *reflector = reflector_of(node, site);
    if (site->complete && is_null(reflector->error))
        return;
    site->complete = reflector_complete(reflector);
    site->pending = !site->complete && is_null(reflector->error);
    scoped jv row = jv_copy(reflector->served);
    if (site->complete)
        put(&row, jv_true(), "served");
    else if (!is_null(reflector->error))
        put(&row, jv_copy(reflector->error), "error");
    else
        value_replace(&row, jv_null());
    publish(node, row);
}

void workloads_settle(void)
{
    each_entry (it, &sites) {
        if (!((struct site *)it->value)->wanted)
            leave(it->key, it->value);
    }
    if (!wide && sites.count > NODE_REFLECTORS_MOST)
        wide = open_reflector(NULL);
    if (!sites.count) {
        reflector_close(wide);
        wide = NULL;
    }
    if (wide && wide_has_strays && wide->state != REFLECTOR_LISTING)
        release_strays();
    each_entry (it, &sites)
        follow(it->key, it->value);
}

bool workloads_pending(void)
{
    each_entry (it, &sites) {
        if (((struct site *)it->value)->pending)
            return true;
    }
    return false;
}
