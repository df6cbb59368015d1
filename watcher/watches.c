/* Keeps the open feeds equal to what the families want, and says how far they are in `synced` and `family`. */
#include "watcher/watches.h"
#include "common/log.h"
#include "common/table.h"
#include "watcher/definitions.h"
#include "watcher/family.h"
#include "watcher/lease.h"
#include "watcher/nodes.h"
#include "watcher/objects.h"
#include "watcher/pods.h"
#include "watcher/revisions.h"
#include "watcher/source.h"
#include "watcher/workloads.h"

static struct feed feed_for(const struct want *want)
{
    struct feed feed = {.kind = want->kind, .scope = want->scope, .sink = &object_sink};
    if (want->purpose == FOR_NODES) {
        feed.sink = &node_sink;
    } else if (want->purpose == FOR_REVISIONS) {
        feed.sink = &revision_sink;
    } else if (want->purpose == FOR_PODS || want->purpose == FOR_WORKLOADS) {
        feed.sink = &pod_sink;
        feed.wants = want->purpose == FOR_PODS ? pod_is_operand : pod_uses_devices;
    } else {
        feed.metadata_only = true_at(want->entry, "metadataOnly");
    }
    return feed;
}

/* Wants that differ only in what they keep share a feed. */
static void attach(struct want *want)
{
    struct feed wanted = feed_for(want);
    for (struct want *other = all_wants; other; other = other->next) {
        struct feed *feed = other->feed;
        if (feed && feed->kind == wanted.kind && feed->sink == wanted.sink && feed->wants == wanted.wants &&
            feed->metadata_only == wanted.metadata_only && same(feed->scope, wanted.scope))
            want->feed = feed;
    }
    if (!want->feed)
        want->feed = feed_open(&wanted);
    else if (wanted.sink == &object_sink)
        feed_relist(want->feed);
}

static void detach(struct want *want)
{
    struct feed *feed = want->feed;
    want->feed = NULL;
    for (struct want *other = all_wants; other; other = other->next) {
        if (other->feed == feed)
            return;
    }
    feed_close(feed);
}

static bool is_wanted(const struct want *want)
{
    if (want->left_alone || want->purpose == FOR_RESOURCES)
        return !want->left_alone;
    if (!want->family->active)
        return false;
    if (want->purpose == FOR_REFERENCES)
        return want->references > 0;
    return want->purpose == FOR_OBSERVED || !want->family->dormant;
}

static void activate(struct family *family)
{
    bool active = false;
    bool has_resource = false;
    for (struct want *want = all_wants; want; want = want->next) {
        if (want->family != family || want->purpose != FOR_RESOURCES)
            continue;
        kind_ask(want->kind);
        has_resource |= want->feed && want->feed->held.count;
        if (want->kind->standing == KIND_SERVED) {
            family_choose_kinds(family);
            active |= !want->left_alone;
        }
    }
    family->active = active;
    family->dormant = !has_resource && true_at(family->file, "data", "onDemand");
}

static void follow(struct want *want)
{
    if (is_wanted(want))
        kind_ask(want->kind);
    bool needed = is_wanted(want) && want->kind->standing == KIND_SERVED;
    if (want->feed && (!needed || !same(want->feed->served, want->kind->row)))
        detach(want);
    else if (needed && !want->feed)
        attach(want);
    else
        return;
    source_stir();
}

static bool is_ready(const struct want *want)
{
    return want->feed ? feed_complete(want->feed) : want->kind->standing == KIND_ABSENT;
}

static jv error_of(const struct want *want)
{
    return want->feed ? want->feed->error : want->kind->error;
}

/* Several wants may speak of one kind: one that has it listed counts most, so that a failure holds only its family. */
static void add_kind_row(jv *rows, const struct want *want)
{
    jv before = peek(*rows, want->kind->name);
    if (true_at(before, "served") || (!is_ready(want) && is_null(error_of(want))))
        return;
    jv row = jv_copy(want->kind->row);
    if (is_ready(want))
        put(&row, jv_bool(want->feed != NULL), "served");
    else
        put(&row, jv_copy(error_of(want)), "error");
    put(rows, row, want->kind->name);
}

static void publish_kinds(void)
{
    static struct map published;
    scoped jv rows = jv_object();
    for (struct want *want = all_wants; want; want = want->next) {
        if (is_wanted(want) && want->purpose != FOR_WORKLOADS)
            add_kind_row(&rows, want);
    }
    each_field (name, row, rows)
        map_add(&published, text_of(name));
    each_entry (it, &published)
        table_put(table("synced"), it->key, peek(rows, it->key));
}

/* The want that the family waits for, a failing one first; or NULL. */
static const struct want *awaited_by(const struct family *family)
{
    const struct want *awaited = NULL;
    for (struct want *want = all_wants; want; want = want->next) {
        bool optional = want->purpose == FOR_REFERENCES || want->purpose == FOR_WORKLOADS;
        if (want->family != family || optional || !is_wanted(want) || is_ready(want))
            continue;
        if (!awaited || (is_null(error_of(awaited)) && !is_null(error_of(want))))
            awaited = want;
    }
    return awaited;
}

/* A start in the middle of an upgrade would otherwise report each node as waiting for its pods' list, and take that
 * back. */
static bool awaits_workloads(const struct family *family)
{
    return family->active && !family->begun && !is_null(peek(family->file, "pods", "workloadsOf")) &&
           workloads_pending();
}

static void publish_family(struct family *family)
{
    const struct want *awaited = awaited_by(family);
    scoped jv row = family->active || awaited ? jv_copy(family->row) : jv_null();
    bool synced = !awaited && !awaits_workloads(family);
    family->begun |= synced && family->active;
    if (!is_null(row))
        put(&row, jv_bool(synced), "synced");
    bool failing = awaited && !is_null(error_of(awaited));
    if (awaited)
        put(&row, failing ? jv_copy(error_of(awaited)) : jv_string_fmt("listing %s", awaited->kind->name), "waiting");
    else if (!synced)
        put(&row, jv_string("listing Pod"), "waiting");
    for (struct want *want = all_wants; want; want = want->next) {
        if (want->family == family && want->purpose == FOR_WORKLOADS && want->feed && is_ready(want))
            put(&row, jv_true(), "workloads");
    }
    /* A feed reports its own failure. */
    if (table_put(table("family"), family->name, row) && failing && !awaited->feed && !source_is_away())
        log_line("family %s waits: %s", family->name, text_at(row, "waiting"));
}

void watches_settle(void)
{
    definitions_watch();
    nodes_settle();
    while (source_was_stirred()) {
        for (struct family *family = all_families; family; family = family->next)
            activate(family);
        for (struct want *want = all_wants; want; want = want->next)
            follow(want);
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
    for (struct want *want = all_wants; want; want = want->next) {
        if (is_wanted(want) && !is_ready(want) && is_null(error_of(want)))
            return true;
    }
    return feeds_pending() || leases_pending();
}
