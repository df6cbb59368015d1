/* rigger-hook is what the chart's Jobs run, as the image has no kubectl.
 * It writes rigger's own CRDs, deletes the resources that a family lists under `uninstall.deleteFirst`, and does what
 * `rigger release` does. It deletes the CRDs and cleans the nodes only on request. */
#include "cli/hook/crds.h"
#include "cli/hook/leases.h"
#include "cli/hook/uninstall.h"
#include "cli/release/nodes.h"
#include "cli/release/request.h"
#include "cli/release/resources.h"
#include "common/api/api.h"
#include "common/program/log.h"
#include "common/program/options.h"
#include "common/program/signals.h"
#include "family/options.h"

static void resume(void)
{
    resources_resume(jv_null());
}

static void clean_nodes(void)
{
    nodes_clean(true);
    leases_delete();
}

int main(int argc, char **argv)
{
    static const struct flag flags[] = {
        {"delete-crds", 0, FLAG_SWITCH, NULL, NULL, "uninstall: also delete the CRDs, and so all their resources"},
        {"force", 0, FLAG_SWITCH, NULL, NULL, "uninstall: go on although GPU pods run"},
        {"timeout", 0, FLAG_DURATION, "TIME", "5m", "how long to wait for each object"},
        {0},
    };
    static const struct usage usage = {
        .name = "hook",
        .declared = &family_options,
        .arguments = "crds | resume | uninstall | clean-nodes",
        .about = "Prepares the cluster for an install, an upgrade or an uninstall of rigger. `crds` applies this\n"
                 "version's CRDs. `resume` lifts the pause that an earlier uninstall or `rigger release` left.\n"
                 "`uninstall` refuses while GPU pods run. Otherwise it deletes the resources that must go while\n"
                 "rigger runs, waits until their finalizers are lifted, and releases the drivers. `clean-nodes`\n"
                 "runs after an uninstall. It takes rigger's cordons, labels and annotations off the nodes, and\n"
                 "deletes the Leases that nobody renews.",
        .examples = "  rigger hook crds\n  rigger hook uninstall --delete-crds",
        .flags = flags,
        .shown = "families namespace kubeconfig context",
    };
    signals_stop_at_once(false);
    options_parse(&usage, argc, argv);
    const char *verb = size_of(option_arguments()) == 1 ? text_of(peek_item(option_arguments(), 0)) : "";
    void (*run)(void) = same_text(verb, "crds")          ? crds_apply
                        : same_text(verb, "resume")      ? resume
                        : same_text(verb, "uninstall")   ? uninstall
                        : same_text(verb, "clean-nodes") ? clean_nodes
                                                         : NULL;
    if (run == NULL)
        die(EXIT_USAGE, "say crds, resume, uninstall or clean-nodes");
    if (option_on("dry-run"))
        die(EXIT_USAGE, "a hook takes no --dry-run; try rigger release --dry-run");
    jv_free(or_die("the cluster", api_open()));
    run();
    return EXIT_DONE;
}
