#include "watcher/watches.h"
#include "common/program/log.h"
#include "common/stage/table.h"
#include "watcher/companions.h"
#include "watcher/definitions.h"
#include "watcher/family.h"
#include "watcher/files/manifests.h"
#include "watcher/lease.h"
#include "watcher/nodes.h"
#include "watcher/objects.h"
#include "watcher/pods.h"
#include "watcher/revisions.h"
#include "watcher/source.h"
#include "watcher/workloads.h"

static struct reflector reflector_for(const struct watch_spec *watch)
{
    struct reflector reflector = {.kind = watch->kind, .scope = watch->scope, .sink = &object_sink};
    /* What is decided from these together should be equally old, so the revisions go with the others. */
    reflector.busy = is_among(watch->kind->name, "Node Pod DaemonSet ControllerRevision");
    if (watch->purpose == FOR_NODES) {
        reflector.sink = &node_sink;
    } else if (watch->purpose == FOR_REVISIONS) {
        reflector.sink = &revision_sink;
    } else if (watch->purpose == FOR_PODS || watch->purpose == FOR_WORKLOADS) {
        reflector.sink = &pod_sink;
        reflector.wants = watch->purpose == FOR_PODS ? pod_is_operand : pod_uses_devices;
    } else {
        reflector.metadata_only = true_at(watch->entry, "metadataOnly");
    }
    return reflector;
}

/* Watch_specs that differ only in the fields that they keep share a reflector. */
static void attach(struct watch_spec *watch)
{
    struct reflector wanted = reflector_for(watch);
    for (struct watch_spec *other = all_watch_specs; other; other = other->next) {
        struct reflector *reflector = other->reflector;
        if (reflector && reflector->kind == wanted.kind && reflector->sink == wanted.sink &&
            reflector->wants == wanted.wants && reflector->metadata_only == wanted.metadata_only &&
            same(reflector->scope, wanted.scope))
            watch->reflector = reflector;
    }
    if (!watch->reflector)
        watch->reflector = reflector_open(&wanted);
    else if (wanted.sink == &object_sink)
        reflector_relist(watch->reflector);
}

static void detach(struct watch_spec *watch)
{
    struct reflector *reflector = watch->reflector;
    watch->reflector = NULL;
    for (struct watch_spec *other = all_watch_specs; other; other = other->next) {
        if (other->reflector == reflector)
            return;
    }
    reflector_close(reflector);
}

static bool is_wanted(const struct watch_spec *watch)
{
    if (watch->excluded || watch->purpose == FOR_RESOURCES)
        return !watch->excluded && companion_is_due(watch->family);
    if (!watch->family->active)
        return false;
    if (watch->purpose == FOR_REFERENCES)
        return watch->references > 0;
    /* Files may hold a change that no status tells of yet. */
    if (watch->purpose == FOR_WORKLOADS && family_is_companion(watch->family))
        return watch->family->workload_needs > 0 || (source.files && !watch->family->dormant);
    return watch->purpose == FOR_OBSERVED || !watch->family->dormant;
}

/* With no cluster, a kind counts as served if a kinds file declares it, or if the files have an object of it. */
static void find_availability(struct kind *kind)
{
    if (source.cluster) {
        kind_ask(kind);
    } else if (kind->availability == KIND_UNASKED) {
        scoped jv row = is_array(kind->declared) ? jv_copy(kind->row) : manifests_describe(kind);
        kind_assume(kind, row);
    }
}

static void update_activity(struct family *family)
{
    bool active = false;
    bool has_resource = false;
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        if (watch->family != family || watch->purpose != FOR_RESOURCES || !companion_is_due(family))
            continue;
        find_availability(watch->kind);
        has_resource |= watch->reflector && watch->reflector->held.count;
        if (watch->kind->availability == KIND_SERVED) {
            family_choose_kinds(family);
            active |= !watch->excluded;
        }
    }
    active &= has_resource || !true_at(family->file, "onlyWithResource");
    bool changed = family->active != active;
    family->active = active;
    if (changed && size_of(peek(family->file, "nodes", "info")))
        nodes_publish_all();
    family->dormant = !has_resource && true_at(family->file, "data", "onDemand");
}

static void attach_or_detach(struct watch_spec *watch)
{
    if (is_wanted(watch))
        find_availability(watch->kind);
    bool needed = is_wanted(watch) && watch->kind->availability == KIND_SERVED;
    if (watch->reflector && (!needed || !same(watch->reflector->served, watch->kind->row)))
        detach(watch);
    else if (needed && !watch->reflector)
        attach(watch);
    else
        return;
    source_note_change();
}

static bool is_ready(const struct watch_spec *watch)
{
    if (watch->reflector)
        return reflector_complete(watch->reflector);
    /* Discovery lags behind a new CRD, whose resources may already govern the nodes of a companion's hosts. */
    bool is_coming = family_is_companion(watch->family) && watch->kind->misses_left > 0;
    return watch->kind->availability == KIND_ABSENT && !is_coming;
}

static jv error_of(const struct watch_spec *watch)
{
    return watch->reflector ? watch->reflector->error : watch->kind->error;
}

/* Several watch_specs may be for one kind. If any of them has listed it, the kind counts as served, so that one
 * family's failure does not stop the others. */
static void add_kind_row(jv *rows, const struct watch_spec *watch)
{
    const char *key = watch->purpose == FOR_WORKLOADS ? "Pod/workloads" : watch->kind->name;
    jv before = peek(*rows, key);
    if (true_at(before, "served") || (!is_ready(watch) && is_null(error_of(watch))))
        return;
    jv row = jv_copy(watch->kind->row);
    if (is_ready(watch))
        put(&row, jv_bool(watch->reflector != NULL), "served");
    else
        put(&row, jv_copy(error_of(watch)), "error");
    put(rows, row, key);
}

static void publish_kinds(void)
{
    static struct map published;
    scoped jv rows = jv_object();
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        if (is_wanted(watch))
            add_kind_row(&rows, watch);
    }
    each_field (name, row, rows)
        map_add(&published, text_of(name));
    each_entry (it, &published)
        table_put(table("synced"), it->key, peek(rows, it->key));
}

/* A watch_spec that the family waits for, preferably one that fails. It is NULL if there is none. */
static const struct watch_spec *awaited_by(const struct family *family)
{
    const struct watch_spec *awaited = NULL;
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        bool optional = watch->purpose == FOR_REFERENCES || watch->purpose == FOR_WORKLOADS;
        if (watch->family != family || optional || !is_wanted(watch) || is_ready(watch))
            continue;
        if (!awaited || (is_null(error_of(awaited)) && !is_null(error_of(watch))))
            awaited = watch;
    }
    return awaited;
}

/* After a restart, a family also waits for the pods of the nodes that are being upgraded. Otherwise each such node
 * would be reported as waiting for its pods' list, only for a moment. */
static bool awaits_workloads(const struct family *family)
{
    return family->active && !family->has_synced && !is_null(peek(family->file, "pods", "workloadsOf")) &&
           workloads_pending();
}

static void publish_family(struct family *family)
{
    const struct watch_spec *awaited = awaited_by(family);
    scoped jv row = family->active || awaited ? jv_copy(family->row) : jv_null();
    bool synced = !awaited && !awaits_workloads(family);
    /* While it is not known whether such a family has a resource, no stage is to prepare for it. */
    if (!family->active && true_at(family->file, "onlyWithResource"))
        drop(&row, "data");
    family->has_synced |= synced && family->active;
    if (!is_null(row))
        put(&row, jv_bool(synced), "synced");
    companion_describe(family, &row);
    bool failing = awaited && !is_null(error_of(awaited));
    if (awaited)
        put(&row, failing ? jv_copy(error_of(awaited)) : jv_string_fmt("listing %s", awaited->kind->name), "waiting");
    else if (!synced)
        put(&row, jv_string("listing Pod"), "waiting");
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        bool listed = watch->family == family && watch->purpose == FOR_WORKLOADS && watch->reflector && is_ready(watch);
        if (listed && !family_is_companion(family))
            put(&row, jv_true(), "workloads");
    }
    /* A reflector reports its own failure. */
    if (table_put(table("family"), family->name, row) && failing && !awaited->reflector && !source_is_away())
        log_line("family %s waits: %s", family->name, text_at(row, "waiting"));
}

void watches_settle(void)
{
    definitions_watch();
    nodes_settle();
    while (source_has_changed()) {
        for (struct family *family = all_families; family; family = family->next)
            update_activity(family);
        for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next)
            attach_or_detach(watch);
        nodes_settle();
        workloads_settle();
        publish_kinds();
        for (struct family *family = all_families; family; family = family->next) {
            publish_family(family);
            lease_follow(family);
        }
    }
}

bool watches_pending(void)
{
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        if (is_wanted(watch) && !is_ready(watch) && is_null(error_of(watch)))
            return true;
    }
    return reflectors_pending() || leases_pending();
}
