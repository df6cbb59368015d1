#include "watcher/lease.h"
#include "common/base/files.h"
#include "common/program/counters.h"
#include "common/program/log.h"
#include "common/stage/stage.h"
#include "watcher/scope.h"
#include "watcher/source.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

enum { MARGIN_SECONDS = 5, RENEWALS_PER_DEADLINE = 5, RELEASE_SECONDS = 2 };
static const double WRITERS_STOP_SECONDS = 0.25;

struct lease {
    const struct family *family;
    jv kind, namespace_name, name;
    struct reflector *reflector;
    jv record;      /* the newest Lease seen; null if there is none */
    double expires; /* when another holder's term runs out */
    double until;   /* until when this process may write; 0 if it does not hold the Lease */
    double sent;    /* when the last write left */
    struct api_call *call;
    struct timer attempt, lapse;
    int failures;
    bool decided;
};

static struct map leases; /* by family */
static bool stopping;

static double renew_deadline(void)
{
    return fmax(option_number("leader-lease-renew-deadline"), 1);
}

static jv new_identity(void)
{
    char host[256] = "";
    uint64_t salt = 0;
    if (gethostname(host, sizeof host - 1) != 0 || getrandom(&salt, sizeof salt, 0) != sizeof salt)
        die(EXIT_REFUSED, "cannot make up an identity for the lease: %m");
    scoped jv suffix = hash_text(salt);
    return jv_string_fmt("%s_%s", host, text_of(suffix));
}

/* The identity is kept in the bus's folder. A watcher that restarts thus remains the holder, which the writing stages
 * still believe it to be. */
static jv bus_identity(void)
{
    scoped jv path = jv_string_fmt("%s/watch.identity", option_text("bus"));
    scoped_buffer kept = {0};
    scoped jv read = file_read(&kept, text_of(path));
    if (!failed(read) && kept.length)
        return jv_string(kept.bytes);
    jv made = new_identity();
    FILE *file = fopen(text_of(path), "we");
    if (file) {
        (void)fputs(text_of(made), file);
        (void)fclose(file);
    }
    return made;
}

static const char *identity(void)
{
    static jv own;
    if (!is_string(own))
        own = stage_on_bus() ? bus_identity() : new_identity();
    return text_of(own);
}

static const char *holder_of(const struct lease *lease)
{
    return text_at(lease->record, "spec", "holderIdentity");
}

static void publish(const struct lease *lease)
{
    scoped jv before = table_get(table("lease"), lease->family->name);
    bool held = lease->until > 0 && !stopping;
    scoped jv row = object_of("holder", jv_string(holder_of(lease)), "held", jv_bool(held));
    if (held)
        put(&row, jv_number(floor(lease->until * 1000) / 1000), "until");
    if (held != true_at(before, "held")) {
        log_line("%s the lease %s/%s", held ? "holds" : "no longer holds", text_of(lease->namespace_name),
                 text_of(lease->name));
        counters_add("watch_leases_held", held ? 1 : -1);
    }
    table_put(table("lease"), lease->family->name, row);
}

static void lapse(void *data)
{
    struct lease *lease = data;
    lease->until = 0;
    publish(lease);
}

static double version_of(jv record)
{
    return strtod(text_at(record, "metadata", "resourceVersion"), NULL);
}

static void observe(struct lease *lease, jv record)
{
    if (same(peek(record, "metadata", "resourceVersion"), peek(lease->record, "metadata", "resourceVersion")))
        return;
    value_replace(&lease->record, jv_copy(record));
    /* If the Lease is deleted, the last holder's term still counts, because that holder may not know yet. */
    if (!is_null(record)) {
        bool held_by_other = *holder_of(lease) && !same_text(holder_of(lease), identity());
        lease->expires = held_by_other ? steady_now() + number_at(record, "spec", "leaseDurationSeconds") : 0;
    }
    if (!same_text(holder_of(lease), identity()))
        lease->until = 0;
    publish(lease);
    if (!lease->until)
        timer_set(&lease->attempt, 0);
}

static jv micro_time(void)
{
    struct timespec now;
    struct tm parts;
    char seconds[32] = "";
    clock_gettime(CLOCK_REALTIME, &now);
    (void)strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    return jv_string_fmt("%s.%06ldZ", seconds, now.tv_nsec / 1000);
}

/* The Lease to write for this holder. It keeps the resourceVersion that was seen, so of two candidates only one
 * succeeds. */
static jv record_for(const struct lease *lease, const char *holder, double seconds)
{
    jv record = jv_copy(lease->record);
    put(&record, jv_string("coordination.k8s.io/v1"), "apiVersion");
    put(&record, jv_string("Lease"), "kind");
    put(&record, jv_copy(lease->name), "metadata", "name");
    drop(&record, "metadata", "managedFields");
    if (*holder && !same_text(holder_of(lease), holder)) {
        double transitions = is_null(lease->record) ? 0 : number_at(record, "spec", "leaseTransitions") + 1;
        put(&record, jv_number(transitions), "spec", "leaseTransitions");
        put(&record, micro_time(), "spec", "acquireTime");
    }
    put(&record, jv_string(holder), "spec", "holderIdentity");
    put(&record, jv_number(ceil(seconds)), "spec", "leaseDurationSeconds");
    put(&record, micro_time(), "spec", "renewTime");
    return record;
}

static void request(struct lease *lease, const char *method, jv body, void (*on_done)(const struct api_reply *, void *))
{
    scoped jv path = api_path(lease->kind, text_of(lease->namespace_name),
                              same_text(method, "POST") ? "" : text_of(lease->name), "");
    lease->call = api_send(&(struct api_request){.method = method,
                                                 .path = text_of(path),
                                                 .content_type = is_null(body) ? NULL : API_JSON,
                                                 .body = body,
                                                 .timeout = renew_deadline() / 2,
                                                 .lane = API_URGENT,
                                                 .on_done = on_done,
                                                 .data = lease});
}

static void try_later(struct lease *lease, const struct api_reply *reply)
{
    if (!lease->failures++)
        log_line("cannot write the lease %s/%s, and keeps trying: %s", text_of(lease->namespace_name),
                 text_of(lease->name), reply->cause);
    lease->decided |= source_gives_up(reply, lease->failures);
    timer_set(&lease->attempt, fmin(source_pause(reply, lease->failures), renew_deadline() / RENEWALS_PER_DEADLINE));
}

static void on_read(const struct api_reply *reply, void *data)
{
    struct lease *lease = data;
    lease->call = NULL;
    scoped jv record = api_ok(reply) ? json_value(reply->body) : jv_null();
    if (reply->status != 404 && !is_object(record)) {
        try_later(lease, reply);
        return;
    }
    observe(lease, record);
    timer_set(&lease->attempt, backoff(++lease->failures, 0.05, renew_deadline() / RENEWALS_PER_DEADLINE));
    lease->decided |= lease->failures >= PATIENCE;
}

static void on_written(const struct api_reply *reply, void *data)
{
    struct lease *lease = data;
    lease->call = NULL;
    scoped jv record = api_ok(reply) ? json_value(reply->body) : jv_null();
    if (reply->status == 409 || (reply->status == 404 && !is_null(lease->record))) {
        request(lease, "GET", jv_null(), on_read);
        return;
    }
    if (!is_object(record)) {
        try_later(lease, reply);
        return;
    }
    if (version_of(record) >= version_of(lease->record))
        observe(lease, record);
    double until = lease->sent + renew_deadline();
    lease->until = same_text(holder_of(lease), identity()) && until > steady_now() ? until : 0;
    lease->failures = 0;
    lease->decided = true;
    publish(lease);
    timer_set(&lease->lapse, until - steady_now());
    timer_set(&lease->attempt, lease->until ? renew_deadline() / RENEWALS_PER_DEADLINE : 0);
}

static void attempt(void *data)
{
    struct lease *lease = data;
    if (lease->call || stopping || !lease->family->active)
        return;
    double wait = lease->expires - steady_now();
    if (wait > 0) {
        lease->decided = true;
        timer_set(&lease->attempt, wait);
        return;
    }
    scoped jv record = record_for(lease, identity(), renew_deadline() + MARGIN_SECONDS);
    lease->sent = steady_now();
    request(lease, is_null(lease->record) ? "POST" : "PUT", record, on_written);
}

static struct lease *lease_of(const struct reflector *reflector)
{
    each_entry (it, &leases) {
        if (((struct lease *)it->value)->reflector == reflector)
            return it->value;
    }
    return NULL;
}

static void *read_lease(const struct reflector *reflector, const char *key, const struct scanned *object)
{
    (void)reflector, (void)key;
    jv *record = allocate(sizeof *record);
    *record = json_value(object->whole);
    return record;
}

static void discard(void *item)
{
    jv_free(*(jv *)item);
    free(item);
}

/* The watch may lag behind the answers to our own requests. */
static void store(const struct reflector *reflector, const char *key, void *item)
{
    (void)key;
    struct lease *lease = lease_of(reflector);
    if (version_of(*(jv *)item) >= version_of(lease->record))
        observe(lease, *(jv *)item);
    discard(item);
}

static void forget(const struct reflector *reflector, const char *key)
{
    (void)key;
    observe(lease_of(reflector), jv_null());
}

static struct lease *open_lease(const struct family *family)
{
    static const struct sink sink = {.read = read_lease, .store = store, .forget = forget, .discard = discard};
    const char *namespace_name = option_text("leader-elect-namespace");
    struct lease *lease = allocate(sizeof *lease);
    *lease = (struct lease){
        .family = family,
        .kind = object_of("apiVersion", jv_string("coordination.k8s.io/v1"), "kind", jv_string("Lease"), "resource",
                          jv_string("leases"), "namespaced", jv_true()),
        .namespace_name = jv_string(*namespace_name ? namespace_name : text_at(family->row, "namespace")),
        .name = copy_at(family->row, "lease"),
        .record = jv_null(),
        .attempt = {.fire = attempt, .data = lease},
        .lapse = {.fire = lapse, .data = lease},
    };
    scoped jv in_namespace = object_of("namespace", jv_copy(lease->namespace_name));
    scoped jv scope = scope_with_field(in_namespace, "metadata.name", text_of(lease->name));
    lease->reflector =
        reflector_open(&(struct reflector){.kind = kind_get(lease->kind), .sink = &sink, .scope = scope});
    publish(lease);
    return lease;
}

void lease_follow(const struct family *family)
{
    if (!family->active || !*text_at(family->row, "lease"))
        return;
    struct entry *entry = map_add(&leases, family->name);
    if (!entry->value)
        entry->value = open_lease(family);
    struct lease *lease = entry->value;
    /* Without RBAC permission to list Leases it still tries. A conflict then leads it to read who holds this one. */
    if ((lease->reflector->listed || !is_null(lease->reflector->error)) && !lease->attempt.armed && !lease->call)
        timer_set(&lease->attempt, 0);
}

bool leases_pending(void)
{
    each_entry (it, &leases) {
        if (source.once && !((struct lease *)it->value)->decided)
            return true;
    }
    return false;
}

static bool any_in_flight(void)
{
    each_entry (it, &leases) {
        if (((struct lease *)it->value)->call)
            return true;
    }
    return false;
}

static void wait_for(double seconds, bool (*while_true)(void))
{
    struct timer limit = {0};
    timer_set(&limit, seconds);
    while (limit.armed && (!while_true || while_true()))
        loop_turn();
    timer_cancel(&limit);
}

static void on_released(const struct api_reply *reply, void *data)
{
    struct lease *lease = data;
    lease->call = NULL;
    if (!api_ok(reply))
        log_line("cannot release the lease %s, so it will run out: %s", text_of(lease->name), reply->cause);
}

void leases_release(void)
{
    /* With --once the writing stages are still at work when the watcher ends, so the Lease is left to expire. */
    if (!leases.count || source.once)
        return;
    stopping = true;
    each_entry (it, &leases)
        publish(it->value);
    stage_flush();
    wait_for(WRITERS_STOP_SECONDS, NULL);
    wait_for(RELEASE_SECONDS, any_in_flight);
    each_entry (it, &leases) {
        struct lease *lease = it->value;
        scoped jv record = record_for(lease, "", 1);
        if (!lease->call && same_text(holder_of(lease), identity()))
            request(lease, "PUT", record, on_released);
    }
    wait_for(RELEASE_SECONDS, any_in_flight);
}
