#include "common/rules/guard.h"

#include "common/base/files.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* A timer on the thread's CPU time ticks while a program runs. jq_halt takes effect between instructions, so a builtin
 * that goes on to twice the limit ends the process. */
enum { TICK_MS = 25, GROWTH_KB = 256 << 10 };

/* A process that the kernel kills, as for its container's memory limit, cannot note anything. So a run that is slow or
 * grows gets a "strike" written to the file at once, which is removed when the run ends. One strike that remains may be
 * an accident, but two set the input aside. */
enum { SUSPECT_TICKS = 10, SUSPECT_GROWTH_KB = 16 << 10, STRIKES = 2 };

static struct {
    jq_state *jq;
    const char *name;
    uint64_t subject;
    long ticks, tick_limit, first_peak;
    const char *cause;
    bool suspect;
} volatile running;

static struct buffer strikes; /* the file's content at the start, which is a subject for each strike */
static int aside_file = -1;

static void write_bytes(int fd, const void *bytes, size_t length)
{
    ssize_t written = write(fd, bytes, length);
    (void)written; /* A signal handler has no way to report a failure. */
}

static void strike(void)
{
    uint64_t subject = running.subject;
    if (aside_file >= 0)
        write_bytes(aside_file, &subject, sizeof subject);
}

static void take_strike_back(void)
{
    if (aside_file >= 0 && ftruncate(aside_file, (off_t)strikes.length) != 0)
        aside_file = -1; /* If strikes cannot be removed, no more are written. */
}

static int strikes_of(uint64_t subject)
{
    int count = 0;
    for (size_t at = 0; at + sizeof subject <= strikes.length; at += sizeof subject)
        count += memcmp(strikes.bytes + at, &subject, sizeof subject) == 0;
    return count;
}

static void set_running_aside(void)
{
    static const char rest[] = " crashed or could not be stopped; its input is set aside\n";
    if (!running.jq)
        return;
    for (int i = 0; i < STRIKES; i++)
        strike();
    write_bytes(STDERR_FILENO, "rigger: ", 8);
    write_bytes(STDERR_FILENO, running.name, strlen(running.name));
    write_bytes(STDERR_FILENO, rest, sizeof rest - 1);
}

static void on_crash(int number)
{
    set_running_aside();
    raise(number);
}

static void on_tick(int number)
{
    (void)number;
    struct rusage usage = {0};
    if (!running.jq)
        return;
    getrusage(RUSAGE_SELF, &usage);
    if (running.ticks++ == 0)
        running.first_peak = usage.ru_maxrss;
    long growth = usage.ru_maxrss - running.first_peak;
    if (!running.suspect && (running.ticks > SUSPECT_TICKS || growth > SUSPECT_GROWTH_KB)) {
        running.suspect = true;
        strike();
    }
    if (running.ticks > 2 * running.tick_limit || growth > 4L * GROWTH_KB) {
        set_running_aside();
        _exit(1);
    }
    if (!running.cause && (running.ticks > running.tick_limit || growth > GROWTH_KB)) {
        running.cause = growth > GROWTH_KB ? "it took too much memory" : "it took too long";
        if (!jq_halted(running.jq))
            jq_halt(running.jq, jv_invalid(), jv_invalid());
    }
}

static void set_ticks(long milliseconds)
{
    static timer_t timer;
    static pid_t timer_owner; /* a child inherits no timer */
    if (timer_owner != getpid()) {
        struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
        event._sigev_un._tid = gettid();
        sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, NULL);
        if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) < 0)
            return;
        timer_owner = getpid();
    }
    struct timespec period = {.tv_nsec = milliseconds * 1000000};
    timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
}

void guard_set_aside_in(const char *path)
{
    static char stack[1 << 16]; /* for a crash by overflowing the usual one */
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE};
    aside_file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    jv_free(file_read(&strikes, path));
#ifdef __SANITIZE_ADDRESS__
    const size_t first = 2; /* the sanitizer reports bad accesses, on a stack of its own */
    (void)stack;
#else
    const size_t first = 0;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
#endif
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    for (size_t i = first; i < sizeof crashes / sizeof *crashes; i++)
        sigaction(crashes[i], &action, NULL);
}

bool guard_begin(jq_state *jq, const char *name, uint64_t subject, double seconds)
{
    if (strikes_of(subject) >= STRIKES)
        return false;
    running.name = name;
    running.subject = subject;
    running.ticks = 0;
    running.tick_limit = (long)(seconds * 1000 / TICK_MS) + 1;
    running.cause = NULL;
    running.suspect = false;
    running.jq = jq;
    set_ticks(TICK_MS);
    return true;
}

jq_state *guard_switch(jq_state *jq)
{
    jq_state *before = running.jq;
    running.jq = jq;
    if (jq && running.cause && !jq_halted(jq))
        jq_halt(jq, jv_invalid(), jv_invalid());
    return before;
}

const char *guard_end(void)
{
    running.jq = NULL;
    set_ticks(0);
    if (running.suspect)
        take_strike_back();
    return running.cause;
}
