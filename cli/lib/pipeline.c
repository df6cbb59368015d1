#include "cli/lib/pipeline.h"

#include "cli/lib/child.h"
#include "cli/lib/settings.h"
#include "cli/lib/verb.h"
#include "common/format/manifest-files.h"
#include "common/program/log.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_STAGES = 6, CHUNK_BYTES = 1 << 16 };

struct pipeline {
    char *name;
    int in, out, log; /* Each is -1 if there is none. */
    bool ended;
    pid_t stages[MAX_STAGES];
    int count;
};

static int must(int result, const char *action)
{
    if (result < 0)
        die(EXIT_REFUSED, "%s: %s", action, strerror(errno));
    return result;
}

/* Adds a stage that reads what the pipeline has given so far. */
static void append(struct pipeline *pipeline, jv command)
{
    scoped jv words = jv_array_concat(jv_copy(command), settings_arguments());
    words = jv_array_set(words, 0, verb_program(text_of(peek_item(command, 0))));
    int ends[2];
    must(pipe2(ends, O_CLOEXEC), "pipe");
    pid_t child = child_start_logged(words, pipeline->out, ends[1], pipeline->log);
    must(child, text_of(peek_item(words, 0)));
    if (pipeline->out >= 0)
        close(pipeline->out);
    close(ends[1]);
    pipeline->out = ends[0];
    pipeline->stages[pipeline->count++] = child;
}

static struct pipeline *pipeline_new(const char *name)
{
    struct pipeline *pipeline = allocate(sizeof *pipeline);
    *pipeline = (struct pipeline){.name = copy_text(name), .in = -1, .out = -1, .log = -1};
    return pipeline;
}

struct pipeline *pipeline_of_watcher(jv arguments)
{
    struct pipeline *pipeline = pipeline_new("rigger watch");
    scoped jv command = jv_array_concat(JV_ARRAY(jv_string("watch")), jv_copy(arguments));
    if (has_text(arguments, "--once"))
        pipeline->log = must(memfd_create("log", MFD_CLOEXEC), "memfd_create");
    append(pipeline, command);
    return pipeline;
}

struct pipeline *pipeline_of_filters(jv commands)
{
    struct pipeline *pipeline = pipeline_new("the stages");
    int ends[2];
    must(pipe2(ends, O_CLOEXEC), "pipe");
    must(fcntl(ends[1], F_SETFL, O_NONBLOCK), "pipe");
    pipeline->out = ends[0];
    pipeline->in = ends[1];
    pipeline->log = must(memfd_create("log", MFD_CLOEXEC), "memfd_create");
    for (int i = 0; i < size_of(commands) && i < MAX_STAGES; i++)
        append(pipeline, peek_item(commands, i));
    return pipeline;
}

struct pipeline *pipeline_of_recording(const char *path)
{
    bool standard = same_text(path, "-");
    scoped jv name = manifest_name(path);
    struct pipeline *pipeline = pipeline_new(text_of(name));
    pipeline->out = must(standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC), path);
    return pipeline;
}

jv pipeline_read(struct pipeline *pipeline, struct snapshot *into, double seconds)
{
    static char chunk[CHUNK_BYTES];
    struct pollfd readable = {.fd = pipeline->out, .events = POLLIN};
    if (poll(&readable, 1, seconds < 0 ? -1 : (int)(seconds * 1000)) <= 0)
        return jv_true();
    ssize_t length = read(pipeline->out, chunk, sizeof chunk);
    if (length < 0)
        return fail("%s: %s", pipeline->name, strerror(errno));
    pipeline->ended = length == 0;
    scoped jv error = snapshot_feed(into, pipeline->name, (struct span){chunk, (size_t)length});
    return failed(error) ? value_take(&error) : jv_bool(!pipeline->ended);
}

jv pipeline_read_once(struct pipeline *pipeline, struct snapshot *into)
{
    static char chunk[CHUNK_BYTES];
    scoped_buffer message = {0};
    while (!pipeline->ended) {
        ssize_t length = read(pipeline->out, chunk, sizeof chunk);
        if (length < 0)
            return fail("%s: %s", pipeline->name, strerror(errno));
        buffer_add(&message, chunk, (size_t)length);
        pipeline->ended = length == 0;
    }
    if (message.length == 0)
        return fail("no answer, as the cluster could not be read");
    return snapshot_take(into, pipeline->name, (struct span){message.bytes, message.length});
}

/* Shows what the stages have logged. A missing permission is left out, because the answer names it. */
static void relay_log(const struct pipeline *pipeline)
{
    static char said[CHUNK_BYTES];
    ssize_t length = pread(pipeline->log, said, sizeof said - 1, 0);
    said[length > 0 ? length : 0] = '\0';
    char *rest = NULL;
    for (const char *line = strtok_r(said, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        scoped_buffer text = {0};
        add_printable(&text, line);
        if (!strstr(line, " is forbidden: "))
            fprintf(stderr, "%s\n", text.bytes);
    }
}

static jv failure_of(const struct pipeline *pipeline)
{
    relay_log(pipeline);
    return fail("a stage ended before it had an answer");
}

/* A stage that has died shows as the end of the output, so its SIGPIPE must not end the command. */
static size_t write_some(int fd, const char *bytes, size_t length)
{
    void (*before)(int) = signal(SIGPIPE, SIG_IGN);
    ssize_t written = write(fd, bytes, length);
    bool broken = written < 0 && errno != EAGAIN;
    (void)signal(SIGPIPE, before);
    if (broken)
        return length;
    return written < 0 ? 0 : (size_t)written;
}

jv pipeline_exchange(struct pipeline *pipeline, const struct buffer *lines, struct snapshot *into)
{
    size_t sent = 0;
    for (size_t commits = into->commits; into->commits == commits;) {
        struct pollfd ends[] = {{.fd = pipeline->out, .events = POLLIN}, {.fd = pipeline->in, .events = POLLOUT}};
        if (poll(ends, sent < lines->length ? 2 : 1, -1) <= 0)
            continue;
        if (ends[1].revents)
            sent += write_some(pipeline->in, lines->bytes + sent, lines->length - sent);
        scoped jv more = ends[0].revents ? pipeline_read(pipeline, into, 0) : jv_true();
        if (!is_true(more))
            return failed(more) ? value_take(&more) : failure_of(pipeline);
    }
    return jv_null();
}

void pipeline_abandon(struct pipeline *pipeline)
{
    if (pipeline && pipeline->log >= 0) {
        close(pipeline->log);
        pipeline->log = -1;
    }
    pipeline_end(pipeline);
}

int pipeline_end(struct pipeline *pipeline)
{
    if (!pipeline)
        return EXIT_DONE;
    if (pipeline->in < 0 && pipeline->log >= 0)
        relay_log(pipeline);
    int descriptors[] = {pipeline->in, pipeline->out, pipeline->log};
    for (size_t i = 0; i < sizeof descriptors / sizeof descriptors[0]; i++) {
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    }
    int worst = EXIT_DONE;
    for (int i = 0; i < pipeline->count; i++) {
        int status = 0;
        if (!pipeline->ended && pipeline->in < 0)
            kill(pipeline->stages[i], SIGTERM); /* Filters need no signal, as they end with their input. */
        waitpid(pipeline->stages[i], &status, 0);
        int code = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_REFUSED;
        worst = pipeline->ended && code > worst ? code : worst;
    }
    free(pipeline->name);
    free(pipeline);
    return worst;
}
