#include "common/stage/stage.h"

#include "common/base/loop.h"
#include "common/base/memory.h"
#include "common/format/redact.h"
#include "common/program/counters.h"
#include "common/program/liveness.h"
#include "common/program/log.h"
#include "common/program/signals.h"
#include "common/rules/guard.h"
#include "common/stage/bus.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Each commit wakes every stage, so in a long burst the source sends its changes in batches. */
enum { COMMITS_AT_ONCE = 20, COMMITS_A_SECOND = 40 };

static const struct stage *self;
static struct commit outgoing;
static struct pieces passed; /* rows that came in, to go out with the next commit */
static bool received;        /* A commit has come in, and on_commit has not yet run. */
static bool commit_due;      /* A commit must go out even if it is empty, as a filter answers each commit with one. */
static bool started;         /* It has had a whole commit or, for the source, has finished its first lists. */
static bool stopping;
static double last_read; /* the number of the last commit that came in */
static int exit_status;

static struct {
    struct stream stream;
    bool ended;
} input;

bool stage_on_bus(void)
{
    return *option_text("bus");
}

double stage_time(void)
{
    return self && !self->after ? (double)time(NULL) : outgoing.time;
}

void stage_refuse(void)
{
    if (!stage_on_bus())
        exit_status = EXIT_REFUSED;
}

static bool is_busy(void)
{
    return self->busy && self->busy();
}

static void write_out(const struct pieces *message)
{
    for (size_t i = 0; i < message->count && !ferror(stdout); i++)
        (void)fwrite(message->spans[i].at, 1, message->spans[i].length, stdout);
    if (ferror(stdout) || fflush(stdout) != 0)
        errno == EPIPE ? exit(EXIT_REFUSED) : die(EXIT_REFUSED, "stdout: %s", strerror(errno));
}

static void send_out(const struct pieces *message)
{
    if (stage_on_bus())
        bus_send(message->spans, message->count);
    else
        write_out(message);
    double bytes = 0;
    for (size_t i = 0; i < message->count; i++)
        bytes += (double)message->spans[i].length;
    counters_add("commits_total", 1);
    counters_add("bus_bytes_total", bytes);
    memory_release_later();
}

void stage_flush(void)
{
    if (!started)
        return;
    scoped_buffer added = {0};
    for (const char *const *name = self->writes; *name; name++) {
        struct table *own = table(*name);
        each_entry (entry, outgoing.whole ? &own->rows : &own->changes)
            lines_add_row(&added, own, entry->key);
        table_settle(own);
    }
    if (!added.length && !passed.count && !commit_due && !outgoing.whole)
        return;
    outgoing.number++;
    outgoing.time = stage_time();
    lines_add_commit(&added, self->usage.name, &outgoing);
    pieces_add(&passed, (struct span){added.bytes, added.length});
    send_out(&passed);
    pieces_free(&passed);
    commit_due = outgoing.whole = false;
}

static void take_commit(const struct commit *commit, struct span message)
{
    (void)message;
    if (commit->whole) {
        pieces_free(&passed);
        outgoing.whole = true;
    }
    /* Neither the rows that are passed on nor those of transient tables are copied. */
    bus_keep_message();
    commit_take(commit, &passed);
    outgoing.time = commit->time;
    last_read = commit->number;
    received = started = true;
}

/* A new subscriber needs a whole commit. Only the source has all rows, so every other stage passes the request on. */
static void on_new_subscriber(void)
{
    if (self->after)
        bus_ask_for_whole();
    else
        outgoing.whole = true;
}

static void read_input(int fd, short events, void *data)
{
    (void)events, (void)data;
    char chunk[1 << 16];
    ssize_t count = read(fd, chunk, sizeof chunk);
    if (count < 0 && errno != EINTR && errno != EAGAIN)
        die(EXIT_REFUSED, "stdin: %s", strerror(errno));
    if (count > 0)
        buffer_add(&input.stream.pending, chunk, (size_t)count);
    input.ended = count == 0;
}

/* In a recording, marks stand for the passwords in live objects. The API client would refuse to send a mark, but the
 * other writes could still take a driver away, so such input is refused as a whole. */
static jv refuse_redacted(struct span rows)
{
    if (!self->writes_objects || option_on("dry-run") || !redact_has_mark(rows))
        return jv_null();
    for (struct span line; lines_next(&rows, &line);) {
        if (span_is(json_field(line, "table"), "\"live\"") && redact_has_mark(line))
            return fail("this is a recording whose passwords are redacted, so it is not applied; use --dry-run");
    }
    return jv_null();
}

/* Takes the next commit that stdin has brought, if there is one. */
static bool take_input(void)
{
    struct span message;
    struct commit commit = {0};
    scoped jv found = stream_next(&input.stream, input.ended, &message);
    scoped jv error = is_true(found) ? commit_parse(message, &commit) : jv_copy(found);
    if (!failed(error) && is_true(found))
        value_replace(&error, refuse_redacted(commit.rows));
    if (failed(error)) {
        scoped jv cause = value_message(error);
        if (is_true(found))
            log_line("stdin:%ld: %s", input.stream.line, text_of(cause));
        else
            log_line("stdin:%s", text_of(cause));
        exit_status = EXIT_REFUSED;
        stopping = true;
    } else if (is_true(found)) {
        commit.whole |= !started;
        take_commit(&commit, message);
        commit_due = true;
        return true;
    } else if (input.ended) {
        if (!started) {
            log_line("stdin: no commit came, so nothing was done");
            exit_status = EXIT_REFUSED;
        }
        stopping = true;
    }
    return false;
}

static void run_callbacks(void)
{
    double start = steady_now();
    if (received && self->on_commit)
        self->on_commit();
    if (self->on_turn)
        self->on_turn();
    each_entry (entry, table_all()) {
        if (received && ((struct table *)entry->value)->read)
            table_settle(entry->value);
    }
    received = false;
    counters_add("busy_seconds_total", steady_now() - start);
}

static void turn_as_filter(void)
{
    bool free_to_read = !is_busy();
    if (free_to_read)
        stage_flush();
    if (!(free_to_read && take_input()) && !stopping) {
        if (free_to_read)
            loop_watch(STDIN_FILENO, POLLIN, read_input, NULL);
        loop_turn();
        loop_unwatch(STDIN_FILENO);
    }
    if (!stopping)
        run_callbacks();
}

/* Publishes the source's changes, within a rate limit. Each commit uses up a fraction of a second, and a burst may use
 * up COMMITS_AT_ONCE of those in advance. */
static void flush_at_pace(void)
{
    static struct timer timer;
    static double budget_used_until;
    double now = steady_now(), wait = budget_used_until - now - (double)COMMITS_AT_ONCE / COMMITS_A_SECOND;
    if (wait > 0) {
        timer_set(&timer, wait);
        return;
    }
    double before = outgoing.number;
    stage_flush();
    if (outgoing.number != before)
        budget_used_until = fmax(budget_used_until, now) + 1.0 / COMMITS_A_SECOND;
}

static void turn_as_source(void)
{
    run_callbacks();
    if (!is_busy()) {
        started = true;
        flush_at_pace();
        stopping |= option_on("once");
    }
    if (!stopping)
        loop_turn();
}

static void turn_on_bus(void)
{
    loop_turn();
    run_callbacks();
    stage_flush();
    bus_free_kept();
    counters_set("last_commit_handled", last_read);
}

static jv join_bus(void)
{
    const char *folder = option_text("bus"), *name = self->usage.name;
    scoped jv aside = jv_string_fmt("%s/%s.aside", folder, name);
    guard_set_aside_in(text_of(aside));
    scoped jv error = bus_publish_as(folder, name, on_new_subscriber);
    if (!failed(error))
        error = counters_serve(folder, name);
    if (!failed(error) && self->after) {
        counters_set("last_commit_handled", 0);
        error = bus_subscribe_to(folder, self->after, take_commit);
    }
    return value_take(&error);
}

static jv serve_liveness(void)
{
    const char *address = option_text("liveness-bind-address");
    if (!*address || same_text(address, "0"))
        return jv_null();
    if (!stage_on_bus())
        die(EXIT_USAGE, "--liveness-bind-address needs --bus");
    scoped jv port = liveness_serve(address);
    return failed(port) ? value_error("--liveness-bind-address", port) : jv_null();
}

static void declare_tables(void)
{
    for (const char *const *name = self->reads; *name; name++)
        table(*name)->read = true;
    for (const char *const *name = self->reads_transient; *name; name++)
        table(*name)->read = table(*name)->transient = true;
    for (const char *const *name = self->writes; *name; name++)
        table(*name)->written = true;
    if (self->amends) {
        table(AMENDED)->read = true;
        table(self->amends)->incoming = table(AMENDED);
    }
}

static void note_stop(int number)
{
    (void)number;
    stopping = true;
}

int stage_main(const struct stage *stage, int argc, char **argv)
{
    static char *no_environment[] = {NULL};
    self = stage;
    memory_tune();
    signal(SIGPIPE, SIG_IGN);
    signals_hold_stop();
    options_parse(&stage->usage, argc, argv);
    /* A stage that is still starting has nothing to release, so a signal may end it at once. Its start may be slow, as
     * with a credential plugin. */
    signals_stop_at_once(stage_on_bus());
    if (stage->pure)
        environ = no_environment;
    declare_tables();
    outgoing.whole = true;
    commit_new_epoch(&outgoing);

    scoped jv error = serve_liveness(); /* This comes first, so that a slow start can show its progress. */
    if (!failed(error) && stage->on_start)
        value_replace(&error, stage->on_start());
    if (!failed(error) && stage_on_bus())
        value_replace(&error, join_bus());
    if (failed(error)) {
        log_error(error);
        return EXIT_REFUSED;
    }
    if (stage_on_bus() || (!stage->after && !option_on("once"))) {
        signal_watch(SIGTERM, note_stop);
        signal_watch(SIGINT, note_stop);
    }
    while (!stopping) {
        if (!stage->after)
            turn_as_source();
        else if (stage_on_bus())
            turn_on_bus();
        else
            turn_as_filter();
    }
    if (stage->on_stop)
        stage->on_stop();
    return exit_status;
}
