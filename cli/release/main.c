/* rigger-release hands the drivers back, for going to upstream's operator or after an uninstall without hooks.
 * It writes the resources' pause and finalizer, the drivers' DaemonSets and their pods' revision label, and it deletes
 * rigger's admission policy. It also deletes variants, candidates and task pods, and takes the variants' labels off the
 * nodes. No other pod ends, and nodes are otherwise written only with --clean-nodes. */
#include "cli/release/family.h"
#include "cli/release/nodes.h"
#include "cli/release/release.h"
#include "cli/release/request.h"
#include "cli/release/resources.h"
#include "common/api/api.h"
#include "common/program/log.h"
#include "common/program/options.h"
#include "common/program/signals.h"
#include "family/options.h"

int main(int argc, char **argv)
{
    static const struct flag flags[] = {
        {"force", 0, FLAG_SWITCH, NULL, NULL,
         "go on although a driver would go from under GPU pods, or leave its policy"},
        {"clean-nodes", 0, FLAG_SWITCH, NULL, NULL,
         "once rigger is gone: also lift its cordons, and take its labels and annotations off the nodes"},
        {"undo", 0, FLAG_SWITCH, NULL, NULL,
         "lift the pause that a release set, so that rigger takes the drivers again"},
        {"timeout", 0, FLAG_DURATION, "TIME", "2m", "how long to wait for each object"},
        {0},
    };
    static const struct usage usage = {
        .name = "release",
        .declared = &family_options,
        .about =
            "Lets go of the drivers with no pod restarted, whether or not rigger still runs. It pauses the resources,\n"
            "gives the drivers' DaemonSets upstream's node selectors, and lifts rigger's finalizers. Run it before\n"
            "you go back to upstream's operator, or after `helm uninstall --no-hooks`. It refuses, and changes\n"
            "nothing, if a node with GPU pods would lose its driver.",
        .examples =
            "  rigger release --dry-run\n  rigger release\n  rigger release --clean-nodes\n  rigger release --undo",
        .flags = flags,
        .shown = "dry-run families family-dir kubeconfig context",
    };
    signals_stop_at_once(false);
    options_parse(&usage, argc, argv);
    if (option_on("undo") && option_on("force"))
        die(EXIT_USAGE, "--undo is never refused, so it takes no --force");
    if (option_on("undo") && option_on("clean-nodes"))
        die(EXIT_USAGE, "--undo gives the nodes back to rigger, so it takes no --clean-nodes");
    if (!size_of(family_resource_kinds()))
        die(EXIT_USAGE, "--families names no family that has drivers");
    jv_free(or_die("the cluster", api_open()));
    if (option_on("undo")) {
        if (!resources_resume(jv_null()))
            log_line("no resource is paused by a release");
        return EXIT_DONE;
    }
    /* It looks in every namespace. With a wrong one it would lift the finalizers of drivers that it has not checked. */
    release_drivers(NULL, true);
    if (option_on("clean-nodes"))
        nodes_clean(false);
    if (!option_on("dry-run"))
        log_line("the drivers are released; `rigger release --undo` gives them back to rigger");
    return EXIT_DONE;
}
