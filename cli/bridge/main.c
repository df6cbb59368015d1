/* rigger-bridge lets a plain filter take the place of a stage on the bus. It writes the previous stage's commits to the
 * filter's stdin, and publishes the filter's stdout under the stage's name. It ends when the filter does. */
#include "cli/lib/chain.h"
#include "cli/lib/child.h"
#include "common/base/loop.h"
#include "common/program/counters.h"
#include "common/program/log.h"
#include "common/program/options.h"
#include "common/stage/bus.h"
#include "family/options.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char *stage;
static int to_filter[2], from_filter[2];
static struct buffer backlog;
static struct stream output;
static struct commit last;

static void write_to_filter(int fd, short events, void *data)
{
    (void)events, (void)data;
    ssize_t written = write(fd, backlog.bytes, backlog.length);
    if (written < 0 && errno != EAGAIN && errno != EINTR)
        die(EXIT_REFUSED, "%s reads no more: %s", stage, strerror(errno));
    buffer_consume(&backlog, written > 0 ? (size_t)written : 0);
    if (!backlog.length) {
        buffer_free(&backlog);
        loop_unwatch(fd);
    }
}

static void queue_for_filter(const struct commit *commit, struct span message)
{
    (void)commit;
    if (backlog.length > COMMIT_MAX_BYTES)
        die(EXIT_REFUSED, "%s is more than %d MiB behind", stage, COMMIT_MAX_BYTES >> 20);
    buffer_add(&backlog, message.at, message.length);
    loop_watch(to_filter[1], POLLOUT, write_to_filter, NULL);
}

/* The commit gets the bridge's own number and epoch, because a filter may simply repeat the commit lines that it
 * reads. */
static jv publish(struct span message)
{
    struct commit commit = {0};
    scoped_buffer out = {0};
    jv error = commit_parse(message, &commit);
    if (failed(error))
        return error;
    last.whole = commit.whole || last.number == 0;
    last.time = commit.time;
    last.number++;
    buffer_add(&out, commit.rows.at, commit.rows.length);
    lines_add_commit(&out, stage, &last);
    bus_send(&(struct span){out.bytes, out.length}, 1);
    counters_add("commits_total", 1);
    return jv_true();
}

static void read_from_filter(int fd, short events, void *data)
{
    (void)events, (void)data;
    char chunk[1 << 16];
    ssize_t count = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk));
    if (count <= 0)
        die(EXIT_REFUSED, "%s has ended", stage);
    buffer_add(&output.pending, chunk, (size_t)count);
    scoped jv more = jv_true();
    for (struct span message; is_true(more) && is_true(more = stream_next(&output, false, &message));)
        more = publish(message);
    if (failed(more)) {
        scoped jv cause = value_message(more);
        die(EXIT_REFUSED, "the output of %s: %s", stage, text_of(cause));
    }
}

int main(int argc, char **argv)
{
    static const struct usage usage = {.name = "bridge",
                                       .declared = &family_options,
                                       .arguments = "STAGE -- PROGRAM [ARGUMENT]...",
                                       .about = "Runs a filter in the place of any stage but watch.",
                                       .examples = "  rigger bridge upgrade --bus /run/rigger -- cat",
                                       .shown = "bus"};
    options_parse(&usage, argc, argv);
    const char *folder = option_text("bus"), *after = NULL;
    stage = text_of(peek_item(option_arguments(), 0));
    for (int i = 1; i < CHAIN_LENGTH; i++)
        after = same_text(chain[i], stage) ? chain[i - 1] : after;
    if (!after || !*folder || size_of(option_arguments()) < 2)
        die(EXIT_USAGE, "it needs --bus, a stage other than watch, and a program");
    scoped jv words = jv_array_slice(jv_copy(option_arguments()), 1, size_of(option_arguments()));
    if (pipe2(to_filter, O_CLOEXEC) < 0 || pipe2(from_filter, O_CLOEXEC) < 0 ||
        fcntl(to_filter[1], F_SETFL, O_NONBLOCK) < 0 || child_start(words, to_filter[0], from_filter[1]) < 0)
        die(EXIT_REFUSED, "cannot start %s: %s", stage, strerror(errno));
    close(to_filter[0]);
    close(from_filter[1]);
    signal(SIGPIPE, SIG_IGN);
    commit_new_epoch(&last);
    loop_watch(from_filter[0], POLLIN, read_from_filter, NULL);
    scoped jv error = bus_publish_as(folder, stage, bus_ask_for_whole);
    error = failed(error) ? error : counters_serve(folder, stage);
    error = failed(error) ? error : bus_subscribe_to(folder, after, queue_for_filter);
    while (!failed(error))
        loop_turn();
    log_error(error);
    return EXIT_REFUSED;
}
