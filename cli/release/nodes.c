#include "cli/release/nodes.h"

#include "cli/release/cordon.h"
#include "cli/release/family.h"
#include "cli/release/needs.h"
#include "cli/release/report.h"
#include "cli/release/request.h"
#include "common/program/log.h"
#include "common/program/options.h"

#include <fnmatch.h>

enum { ROUNDS_MOST = 5, QUIET_SECONDS = 1 };

/* This is the state of one round over all nodes. */
struct round {
    jv needs;
    bool vendor_keys; /* It is true if the keys under a vendor's names go too. */
    jv kept;          /* For each node's name, it holds the labels that had to stay, and what needs each. */
    int changed;
};

static bool matches_any(jv patterns, jv key, jv value)
{
    scoped jv text = jv_string_fmt("%s=%s", text_of(key), text_of(value));
    each_item (pattern, patterns)
        if (fnmatch(text_of(pattern), text_of(text), 0) == 0)
            return true;
    return false;
}

static bool is_upgrade_progress(jv file, jv key)
{
    each_field (role, name, peek(file, "data", "upgrade", "keys"))
        if (same(name, key) && is_among(text_of(role), "state wasCordoned jobsSince validationSince"))
            return true;
    return false;
}

/* `list` is the name of the patterns under `uninstall` that go with this kind of key. */
static bool is_to_go(const struct round *round, jv node, const char *list, jv key, jv value)
{
    if (starts_with(text_of(key), "rigger/"))
        return true;
    bool upgrading = !is_null(peek(node, "metadata", "annotations", CORDON_ANNOTATION));
    each_item (file, family_files()) {
        if ((upgrading || round->vendor_keys) && is_upgrade_progress(file, key))
            return true;
        if (round->vendor_keys && matches_any(peek(file, "uninstall", list), key, value))
            return true;
    }
    return false;
}

/* An upgrade stops the DaemonSets that use a GPU by changing a label. Nothing else would ever change it back. */
static void resume_clients(jv *patch, jv node)
{
    if (is_null(peek(node, "metadata", "annotations", "rigger/upgrade-clients")))
        return;
    each_item (file, family_files()) {
        jv upgrade = peek(file, "data", "upgrade");
        const char *label = text_at(upgrade, "keys", "client");
        if (*label && same(peek(node, "metadata", "labels", label), peek(upgrade, "clientPause")))
            put(patch, jv_string("true"), "metadata", "labels", label);
    }
}

/* Gives null if the node needs no change. */
static jv cleaning_patch(struct round *round, jv node)
{
    jv patch = jv_null();
    scoped jv needs = needs_of(round->needs, node);
    each_field (key, value, peek(node, "metadata", "labels")) {
        if (!is_to_go(round, node, "nodeLabels", key, value))
            continue;
        if (is_null(peek_field(needs, key)))
            put(&patch, jv_null(), "metadata", "labels", text_of(key));
        else
            put(&round->kept, jv_copy(peek_field(needs, key)), text_at(node, "metadata", "name"), text_of(key));
    }
    each_field (key, value, peek(node, "metadata", "annotations"))
        if (is_to_go(round, node, "nodeAnnotations", key, value))
            put(&patch, jv_null(), "metadata", "annotations", text_of(key));
    resume_clients(&patch, node);
    if (cordon_is_riggers(node) && !cordon_guards_a_fault(node))
        put(&patch, jv_null(), "spec", "unschedulable");
    return patch;
}

/* The patch is made anew whenever the node has changed under it, as somebody may have cordoned it meanwhile. */
static void clean_node(jv listed, void *data)
{
    struct round *round = data;
    scoped jv key = jv_string_fmt("Node/%s", text_at(listed, "metadata", "name"));
    scoped jv path = jv_string_fmt("/api/v1/nodes/%s", text_at(listed, "metadata", "name"));
    scoped jv node = jv_copy(listed);
    for (double deadline = wait_deadline();;) {
        scoped jv patch = cleaning_patch(round, node);
        if (is_null(patch))
            return;
        if (option_on("dry-run") || request_patch(text_of(path), node, patch)) {
            bool cordoned = !is_null(peek(patch, "spec"));
            report_step(cordoned ? "uncordon and clean" : "clean", cordoned ? "uncordoned and cleaned" : "cleaned",
                        text_of(key));
            if (cordon_guards_a_fault(node))
                log_line("%s stays cordoned, as its repair has not ended; uncordon it once its GPUs work",
                         text_of(key));
            round->changed++;
            return;
        }
        wait_or_die(deadline, text_of(key), "another program keeps changing it; stop that one and run this again");
        value_replace(&node, request("GET", text_of(path), NULL, jv_null()));
    }
}

static void report_kept(jv kept)
{
    scoped jv nodes = sorted_keys(kept);
    if (!size_of(nodes))
        return;
    jv first = peek_field(kept, peek_item(nodes, 0));
    scoped jv labels = sorted_keys(first);
    scoped jv some = report_some(nodes);
    log_line("some labels stay on %s, as pods would go without them; for example, %s selects on %s", text_of(some),
             text_of(peek_field(first, peek_item(labels, 0))), text_of(peek_item(labels, 0)));
    log_line("run `rigger release --clean-nodes` again once those pods have been replaced or deleted");
}

/* Gives the number of nodes that it changed. */
static int clean_all(bool uninstalled, jv *kept)
{
    scoped jv needs = needs_survey();
    struct round round = {needs, uninstalled || number_at(needs, "resources") == 0, jv_object(), 0};
    request_each("/api/v1/nodes", clean_node, &round);
    value_replace(kept, round.kept);
    return round.changed;
}

void nodes_clean(bool uninstalled)
{
    scoped jv kept = jv_null();
    /* A rigger that still runs labels the nodes again, so this ends only with a round that finds nothing to do. */
    for (int round = 1; clean_all(uninstalled, &kept) && !option_on("dry-run"); round++) {
        if (round == ROUNDS_MOST)
            die(EXIT_REFUSED,
                "the drivers are released, but something keeps labelling the nodes; if rigger still runs, "
                "remove it or scale its Deployment to 0, and run this again");
        wait_seconds(QUIET_SECONDS);
    }
    report_kept(kept);
}
