/* rigger-run starts the stages on a bus in a private folder, and restarts any that ends. It is for use outside a
 * cluster; in a pod each stage is a container, and the kubelet does this job. It reads neither the bus nor the
 * cluster. */
#include "cli/lib/bus-folder.h"
#include "cli/lib/chain.h"
#include "cli/lib/child.h"
#include "cli/lib/verb.h"
#include "common/base/files.h"
#include "common/base/loop.h"
#include "common/program/log.h"
#include "common/program/options.h"
#include "common/program/signals.h"
#include "family/options.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HEALTHY_SECONDS = 10, STOP_SECONDS = 5 };

static struct worker {
    const char *name;
    pid_t pid;
    int starts, failures;
    double started;
    struct timer restart;
} workers[CHAIN_LENGTH + 1];

static int worker_count;
static jv flags, folder;
static enum { RUNNING, STOPPING_WATCH, STOPPING_REST, KILLING } phase;
static struct timer stop_timer;
static int exit_status;

/* A user may replace a stage with a program of their own. One that is a plain filter is run through rigger-bridge. */
static jv command_of(const char *name)
{
    scoped jv replacement = verb_replacement(name);
    jv bus = JV_ARRAY(jv_string("--bus"), jv_copy(folder));
    bool filter = !is_null(replacement) && !same_text(name, chain[0]) && !same_text(name, "admit");
    if (!filter)
        return jv_array_concat(jv_array_concat(JV_ARRAY(verb_program(name)), jv_copy(flags)), bus);
    jv bridge = jv_array_concat(JV_ARRAY(verb_program("bridge"), jv_string(name)), bus);
    jv words =
        jv_array_concat(jv_array_concat(bridge, JV_ARRAY(jv_string("--"), jv_copy(replacement))), jv_copy(flags));
    /* This cancels any --bus among the flags, so that the filter uses stdin and stdout. */
    return jv_array_append(words, jv_string("--bus="));
}

static void start(void *data)
{
    struct worker *worker = data;
    scoped jv words = command_of(worker->name);
    worker->pid = child_start(words, -1, -1);
    worker->started = steady_now();
    worker->starts++;
    if (worker->pid < 0) {
        log_line("cannot start %s: %s", worker->name, strerror(errno));
        worker->pid = 0;
        timer_set(&worker->restart, backoff(++worker->failures, 0.1, 30));
    }
}

/* Each call takes the shutdown one phase further. The watcher is stopped first, because it must tell the writing stages
 * to stop before it releases the Lease. */
static void advance_shutdown(void *data)
{
    (void)data;
    phase = phase == RUNNING && workers[0].pid ? STOPPING_WATCH : phase < STOPPING_REST ? STOPPING_REST : KILLING;
    for (int i = 0; i < worker_count; i++) {
        timer_cancel(&workers[i].restart);
        if (workers[i].pid && (i == 0 || phase != STOPPING_WATCH))
            kill(workers[i].pid, phase == KILLING ? SIGKILL : SIGTERM);
    }
    stop_timer.fire = advance_shutdown;
    timer_set(&stop_timer, STOP_SECONDS);
}

static void on_stop(int number)
{
    (void)number;
    if (phase == RUNNING)
        advance_shutdown(NULL);
}

static void on_death(struct worker *worker, int status)
{
    double lived = steady_now() - worker->started;
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    worker->pid = 0;
    if (phase == STOPPING_WATCH && worker == workers)
        advance_shutdown(NULL);
    if (phase != RUNNING)
        return;
    /* A restart would cure neither wrong flags nor missing credentials. The stage has logged which it is. */
    if (worker->starts == 1 && lived < HEALTHY_SECONDS &&
        (code == EXIT_USAGE || (code == EXIT_REFUSED && worker == workers))) {
        exit_status = code;
        advance_shutdown(NULL);
        return;
    }
    worker->failures = lived < HEALTHY_SECONDS ? worker->failures + 1 : 1;
    double wait = backoff(worker->failures, 0.1, 30);
    log_line("%s ended with %s %d; starting it again in %.1f s", worker->name, WIFEXITED(status) ? "status" : "signal",
             WIFEXITED(status) ? code : WTERMSIG(status), wait);
    timer_set(&worker->restart, wait);
}

static void reap(int number)
{
    (void)number;
    int status = 0;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        for (int i = 0; i < worker_count; i++) {
            if (workers[i].pid == pid)
                on_death(&workers[i], status);
        }
    }
}

static bool any_alive(void)
{
    for (int i = 0; i < worker_count; i++) {
        if (workers[i].pid)
            return true;
    }
    return false;
}

static bool has_certificate(void)
{
    scoped jv usual = jv_string_fmt("%s/k8s-webhook-server/serving-certs/tls.crt", temporary_folder());
    return *option_text("webhook-cert-dir") || access(text_of(usual), F_OK) == 0;
}

static jv make_folder(void)
{
    const char *given = option_text("bus");
    scoped jv template = bus_folder_template();
    char *path = copy_text(*given ? given : text_of(template));
    bool made = *given ? mkdir(path, 0700) == 0 || errno == EEXIST : mkdtemp(path) != NULL;
    if (!made)
        die(EXIT_REFUSED, "%s: %s", path, strerror(errno));
    jv name = jv_string(path);
    free(path);
    return name;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int main(int argc, char **argv)
{
    static const struct usage usage = {
        .name = "run",
        .declared = &family_options,
        .about = "Runs all stages against the cluster, and hands each of them its flags.",
        .examples = "  rigger run --context lab -n accelerators\n"
                    "  rigger run --family-dir ./widget --families widget --leader-elect",
        .shown = "*"};
    options_parse(&usage, argc, argv);
    flags = jv_array();
    for (int i = 1; i < argc; i++)
        push(&flags, jv_string(argv[i]));
    folder = make_folder();
    signal_watch(SIGCHLD, reap);
    signal_watch(SIGTERM, on_stop);
    signal_watch(SIGINT, on_stop);
    signal_watch(SIGHUP, on_stop);
    worker_count = CHAIN_LENGTH + has_certificate();
    for (int i = 0; i < worker_count; i++) {
        workers[i] = (struct worker){.name = i < CHAIN_LENGTH ? chain[i] : "admit",
                                     .restart = {.fire = start, .data = &workers[i]}};
        start(&workers[i]);
    }
    while (phase == RUNNING || any_alive())
        loop_turn();
    if (!*option_text("bus"))
        nftw(text_of(folder), remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return exit_status;
}
