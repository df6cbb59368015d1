/* rigger-apply is the stage that writes objects, patches nodes and evicts pods. It has credentials, and writes for a
 * family only while that family's Lease is held.
 *
 * It has three jobs: objects.c applies the `desired` rows, labels.c the `placement` rows, and steps.c the `step`
 * rows. */
#include "common/api/api.h"
#include "common/stage/stage.h"
#include "family/options.h"
#include "reconciler/apply/bequest.h"
#include "reconciler/apply/labels.h"
#include "reconciler/apply/nodes.h"
#include "reconciler/apply/objects.h"
#include "reconciler/apply/relabel.h"
#include "reconciler/apply/steps.h"

static jv on_start(void)
{
    labels_start();
    return option_on("dry-run") ? jv_null() : api_open();
}

static void on_commit(void)
{
    objects_on_commit();
    relabel_on_commit();
    bequests_on_commit();
    nodes_on_commit();
    labels_on_commit();
    steps_on_commit();
}

static void on_turn(void)
{
    objects_on_turn();
    labels_on_turn();
    steps_on_turn();
}

static bool busy(void)
{
    return objects_busy() || relabel_busy() || bequests_busy() || labels_busy() || steps_busy();
}

int main(int argc, char **argv)
{
    static const struct stage apply = {
        .usage = {.name = "apply",
                  .declared = &family_options,
                  .about = "Makes the cluster agree with the `desired`, `placement` and `step` rows.\n"
                           "With --dry-run it needs no cluster, and adds a `change` row for each write it would make.",
                  .examples = "  rigger watch --once | rigger validate | rigger render | rigger apply --dry-run",
                  .shown = "bus dry-run kubeconfig context kube-api-qps kube-api-burst"},
        .after = "upgrade",
        .writes_objects = true,
        .reads = {"family", "synced", "lease", "object", "live", "class", "node", "step", "retention"},
        .reads_transient = {"desired", "placement"},
        .writes = {"outcome", "change"},
        .on_start = on_start,
        .on_commit = on_commit,
        .on_turn = on_turn,
        .busy = busy,
    };
    return stage_main(&apply, argc, argv);
}
