/* rigger-watch is the first stage. It publishes the cluster, or the manifests in files, as rows. It reads with the
 * user's credentials, and writes nothing but its Leases.
 *
 * family.c says what is to be watched, and watches.c opens a reflector for each such thing. A reflector hands its
 * objects to a sink, such as objects.c or nodes.c, which makes the rows. */
#include "common/program/log.h"
#include "common/stage/stage.h"
#include "family/options.h"
#include "watcher/files/input.h"
#include "watcher/inventory.h"
#include "watcher/lease.h"
#include "watcher/pods.h"
#include "watcher/source.h"
#include "watcher/variants.h"
#include "watcher/watches.h"
#include <math.h>
#include <stdlib.h>

/* The first commit waits this long for the first lists, so that it usually shows the whole cluster. */
enum { FIRST_COMMIT_SECONDS = 3 };

/* The larger the fleet, the surer it is that some node or pod has changed, and the less a moment matters to it. So the
 * time between two batches of such changes grows with the number of nodes and pods, up to a limit. */
#define BATCH_SECONDS_EACH 0.0001
#define BATCH_SECONDS_MOST 1.0

static struct timer first_commit;

static void settle(void)
{
    if (!option_on("inventory-only"))
        watches_settle();
    variants_settle();
    inventory_settle();
    double fleet = (double)(table("node")->rows.count + table("pod")->rows.count);
    api_batch_busy_watches(fmin(fleet * BATCH_SECONDS_EACH, BATCH_SECONDS_MOST));
}

static jv start(void)
{
    pods_start();
    source.files = size_of(option("filename")) > 0;
    source.cluster = !source.files || option_on("cluster");
    source.once = source.files || option_on("once");
    option_set("once", jv_bool(source.once));

    jv result = source.cluster ? api_open() : jv_null();
    if (!failed(result) && !option_on("inventory-only"))
        result = families_load();
    if (!failed(result) && *option_text("previous"))
        result = input_read_previous(option_text("previous"));
    each_item (path, option("filename")) {
        if (!failed(result))
            result = input_read(text_of(path));
    }
    if (!failed(result)) {
        timer_set(&first_commit, FIRST_COMMIT_SECONDS);
        settle();
    }
    return result;
}

static bool busy(void)
{
    if (!source.once && !first_commit.armed)
        return false;
    if (watches_pending() || inventory_pending())
        return true;
    timer_cancel(&first_commit);
    scoped jv checked = input_check_served();
    if (failed(checked)) {
        log_error(checked);
        exit(EXIT_REFUSED);
    }
    return false;
}

int main(int argc, char **argv)
{
    static const struct flag flags[] = {
        {"filename", 'f', FLAG_LIST, "FILE", NULL,
         "read manifests from a file, a folder or - for stdin; implies --once"},
        {"once", 0, FLAG_SWITCH, NULL, NULL, "print what is there, and end"},
        {"workloads", 0, FLAG_SWITCH, NULL, NULL, "add all pods that ask for a device, or may use one"},
        {"pods-of", 0, FLAG_LIST, "NODE", NULL, "add all pods of this node"},
        {"inventory", 0, FLAG_SWITCH, NULL, NULL, "add what all nodes offer and all pods request, for fleet and why"},
        {"inventory-only", 0, FLAG_SWITCH, NULL, NULL, "print only that"},
        {"node", 0, FLAG_TEXT, "NAME", NULL, "limit the inventory's nodes, pods and slices to this node"},
        {"pod", 0, FLAG_TEXT, "NS/NAME", NULL, "list this pod for the inventory, even if others are forbidden"},
        {"cluster", 0, FLAG_SWITCH, NULL, NULL, "lay the files over the cluster, as each object's owner would"},
        {"previous", 0, FLAG_TEXT, "FILE", NULL, "the manifest of the Helm release that the files replace"},
        {"release-namespace", 0, FLAG_TEXT, "NAME", NULL, "the namespace for objects in the files that name none"},
        {0},
    };
    static const struct stage watch = {
        .usage = {.name = "watch",
                  .declared = &family_options,
                  .about = "Prints the cluster, or manifests with no cluster, as rows, and then each change.",
                  .examples = "  rigger watch --once | rigger validate\n"
                              "  rigger watch -f nodes.yaml -f drivers/\n"
                              "  rigger watch --cluster -f new-driver.yaml\n",
                  .flags = flags,
                  .shown = "bus namespace families family-dir set kubeconfig context leader-elect "
                           "leader-elect-namespace leader-lease-renew-deadline"},
        .writes = {"family", "synced", "object", "live", "class", "node", "pod", "revision", "clock", "lease",
                   "inventory", "offer", "request", "slice", "claim", "deviceClass"},
        .on_start = start,
        .on_turn = settle,
        .busy = busy,
        .on_stop = leases_release,
    };
    return stage_main(&watch, argc, argv);
}
