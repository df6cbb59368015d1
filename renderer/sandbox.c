#include "renderer/sandbox.h"

#include "common/format/json.h"
#include "common/program/counters.h"
#include "common/program/liveness.h"
#include "common/program/options.h"
#include "renderer/batch.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* A rule's limit of memory counts from the most that its process has ever used, so a child that has grown retires. */
enum { RESULT_MAX_BYTES = 2 << 20, RETIRING_GROWTH_KB = 32 << 10 };

/* A request is [PROGRAM, INPUT]. An answer has `value` or `error`, and `retires` if it is the child's last. */
struct child {
    pid_t pid; /* 0 if there is none */
    int socket;
};

static struct child shared;
static jv expected; /* the programs to compile together, or null once a child has died */
static jv deadly;   /* the set of the programs that a child has died with */

/* A message is one line. */
static bool send_line(int fd, const struct buffer *text)
{
    const char *at = text->bytes;
    for (size_t left = text->length; left > 0;) {
        ssize_t count = TEMP_FAILURE_RETRY(send(fd, at, left, MSG_NOSIGNAL));
        if (count < 0)
            return false;
        at += count, left -= (size_t)count;
    }
    return true;
}

static jv receive_line(int fd)
{
    scoped_buffer text = {0};
    while (!text.length || text.bytes[text.length - 1] != '\n') {
        char chunk[1 << 14];
        ssize_t count = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk));
        if (count <= 0)
            return fail("the other process has ended");
        buffer_add(&text, chunk, (size_t)count);
    }
    return json_parse(text.bytes, text.length);
}

/* This is not the canonical form, because a program can see the order of keys. libjq's own writer is far slower. */
static void write_in_order(struct buffer *out, jv value)
{
    if (!is_object(value) && !is_array(value)) {
        json_write(out, value);
        return;
    }
    buffer_add(out, is_object(value) ? "{" : "[", 1);
    size_t start = out->length;
    each_item (item, value) {
        buffer_add(out, ",", out->length > start);
        write_in_order(out, item);
    }
    each_field (key, item, value) {
        buffer_add(out, ",", out->length > start);
        json_write(out, key);
        buffer_add(out, ":", 1);
        write_in_order(out, item);
    }
    buffer_add(out, is_object(value) ? "}" : "]", 1);
}

static jv run_once(const char *program, jv input)
{
    scoped jv results = batch_run(program, expected, input);
    if (!failed(results) && size_of(results) != 1)
        return fail("jq: it gave %d results instead of one", size_of(results));
    return failed(results) ? value_take(&results) : jv_copy(peek_item(results, 0));
}

static long peak_kb(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void write_answer(struct buffer *out, jv result, bool retires)
{
    scoped jv answer = failed(result) ? object_of("error", value_message(result)) : object_of("value", jv_copy(result));
    put(&answer, jv_bool(retires), "retires");
    json_write(out, answer);
    if (out->length > RESULT_MAX_BYTES) {
        buffer_free(out);
        buffer_add_text(out, "{\"error\":\"jq: its result is over 2 MiB\",\"retires\":true}");
    }
    buffer_add(out, "\n", 1);
}

static _Noreturn void serve(int fd)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(fd, STDOUT_FILENO);
    close(STDERR_FILENO);
    closefrom(STDERR_FILENO + 1); /* This closes the bus, and the file of inputs that are set aside. */
    option_set("bus", jv_string(""));
    /* The parent turns a crash into the overlay's error, so the stage's own handler must not report it. */
    signal(SIGSEGV, SIG_DFL);
    signal(SIGPROF, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    for (long first_peak = peak_kb();;) {
        scoped jv request = receive_line(STDOUT_FILENO);
        if (failed(request))
            _exit(0);
        /* A run has a limit of its own, but compiling has only this one, whose signal ends the process. */
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = (time_t)option_number("rule-timeout") + 1}, NULL);
        scoped jv result = run_once(text_of(peek_item(request, 0)), peek_item(request, 1));
        scoped_buffer answer = {0};
        write_answer(&answer, result, peak_kb() - first_peak > RETIRING_GROWTH_KB);
        if (!send_line(STDOUT_FILENO, &answer))
            _exit(0);
    }
}

static jv start(struct child *child)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return fail("jq: cannot be started: %s", strerror(errno));
    pid_t pid = fork();
    if (pid == 0)
        serve(ends[1]);
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return fail("jq: cannot be started");
    }
    *child = (struct child){pid, ends[0]};
    counters_add("overlay_processes_total", 1);
    return jv_null();
}

static void end(struct child *child)
{
    if (!child->pid)
        return;
    close(child->socket);
    kill(child->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
    child->pid = 0;
}

/* Returns the child's answer, null if it has died, or an error if it cannot be started. */
static jv ask(struct child *child, const struct buffer *request)
{
    liveness_show_progress();
    scoped jv error = child->pid ? jv_null() : start(child);
    if (failed(error))
        return value_take(&error);
    scoped jv answer = send_line(child->socket, request) ? receive_line(child->socket) : jv_null();
    if (!is_object(answer) || true_at(answer, "retires"))
        end(child);
    return is_object(answer) ? value_take(&answer) : jv_null();
}

void sandbox_expect(jv programs)
{
    end(&shared);
    value_replace(&expected, jv_copy(programs));
    value_replace(&deadly, jv_null());
}

jv sandbox_run(const char *program, jv input)
{
    scoped jv call = JV_ARRAY(jv_string(program), jv_copy(input));
    scoped_buffer request = {0};
    write_in_order(&request, call);
    buffer_add(&request, "\n", 1);
    scoped jv answer = true_at(deadly, program) ? jv_null() : ask(&shared, &request);
    if (is_null(answer)) {
        /* The cause may have been another program, which was compiled with this one or has run before it. */
        value_replace(&expected, jv_null());
        put(&deadly, jv_true(), program);
        struct child own = {0};
        answer = ask(&own, &request);
        end(&own);
    }
    if (is_null(answer))
        return fail("jq: it crashed, or ran past its time or memory");
    if (failed(answer))
        return value_take(&answer);
    return is_string(peek(answer, "error")) ? fail("%s", text_at(answer, "error")) : copy_at(answer, "value");
}

void sandbox_close(void)
{
    end(&shared);
}
