/* The front command runs the program rigger-VERB. It looks on RIGGER_EXEC_PATH, then beside itself, and then
 * on PATH. */
#include "cli/lib/verb.h"
#include "common/base/nearest.h"
#include "common/program/log.h"
#include "common/program/signals.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name, *about;
} verbs[] = {
    {"run", "start and supervise all stages"},
    {"plan", "show what would change, and which nodes would restart their driver"},
    {"snapshot", "save the fleet in a small file, for a plan with no cluster"},
    {"why", "say why a node or a resource is as it is, and what would fix it"},
    {"fleet", "show every pool and the nodes that need attention"},
    {"release", "let go of the drivers, to go back to upstream's operator or to uninstall"},
    {"tap", "print the live bus"},
    {"watch", "stage: the cluster, or manifests, as lines"},
    {"validate", "stage: accept or refuse each resource, and place each node"},
    {"render", "stage: make each resource's objects"},
    {"upgrade", "stage: plan driver upgrades, node by node"},
    {"apply", "stage: write objects and nodes"},
    {"status", "stage: write status and Events; serve metrics"},
    {"admit", "the admission webhook"},
    {"gpu-plugin", "on a node: offer its GPUs to the kubelet"},
    {"probe", "check that a stage answers"},
    {"bridge", "run a filter in the place of a stage"},
    {"hook", "install CRDs or uninstall, for the chart"},
};
enum { VERB_COUNT = sizeof verbs / sizeof *verbs };

static void print_usage(FILE *out)
{
    fputs("Usage: rigger VERB [FLAG]...\n\nThe operator for a Kubernetes cluster's accelerators.\n\n", out);
    for (int i = 0; i < VERB_COUNT; i++)
        fprintf(out, "  %-11s %s\n", verbs[i].name, verbs[i].about);
    fputs("\nExamples:\n  rigger plan -f driver.yaml\n  rigger why node/gpu-1\n"
          "  rigger watch --once | rigger validate | rigger render\n\nSee rigger VERB --help.\n",
          out);
}

static _Noreturn void refuse(const char *verb)
{
    scoped jv names = jv_array();
    for (int i = 0; i < VERB_COUNT; i++)
        push(&names, jv_string(verbs[i].name));
    const char *near = nearest_word(verb, names);
    if (near)
        die(EXIT_USAGE, "unknown verb \"%s\"; did you mean \"%s\"?", verb, near);
    die(EXIT_USAGE, "unknown verb \"%s\"; see rigger --help", verb);
}

/* Loading the verb's libraries takes a while, in which process 1 would lose a SIGTERM. The signal is kept pending for
 * the programs that are known to take it up again, which a replacement from RIGGER_EXEC_PATH is not. */
static void hold_stop_for(const char *verb)
{
    scoped jv replacement = verb_replacement(verb);
    if (is_null(replacement) && is_among(verb, "run watch validate render upgrade apply status admit hook release"))
        signals_hold_stop();
}

int main(int argc, char **argv)
{
    const char *verb = argc > 1 ? argv[1] : NULL;
    if (argc == 3 && same_text(verb, "help")) {
        verb = argv[2];
        argv[2] = "--help";
    }
    if (!verb || same_text(verb, "help") || same_text(verb, "--help") || same_text(verb, "-h")) {
        print_usage(verb ? stdout : stderr);
        return verb ? EXIT_DONE : EXIT_USAGE;
    }
    if (same_text(verb, "version") || same_text(verb, "--version")) {
        puts("rigger " RIGGER_VERSION);
        return EXIT_DONE;
    }
    if (verb[0] == '-')
        die(EXIT_USAGE, "flags go after the verb: rigger VERB %s", verb);
    hold_stop_for(verb);
    /* glibc's thread caches cost the stages a megabyte in scattered pages, and can be turned off only from outside. */
    setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0", 0);
    scoped jv program = verb_program(verb);
    argv[1] = (char *)text_of(program);
    if (!strchr(verb, '/'))
        execvp(argv[1], argv + 1);
    if (strchr(verb, '/') || errno == ENOENT)
        refuse(verb);
    die(EXIT_REFUSED, "%s: %s", argv[1], strerror(errno));
}
