#include "cli/release/release.h"

#include "cli/release/daemonsets.h"
#include "cli/release/losses.h"
#include "cli/release/report.h"
#include "cli/release/request.h"
#include "cli/release/resources.h"
#include "cli/release/rollouts.h"
#include "cli/release/variants.h"
#include "common/program/log.h"
#include "common/program/options.h"

/* This admission policy refuses a foreground deletion of a driver's DaemonSet. Its binding has the same name. */
#define GUARD "rigger-keep-drivers"

enum { LINES_MOST = 20, ROUNDS_MOST = 5, QUIET_SECONDS = 1 };

/* Logs the nodes that would lose their driver from under GPU pods, and returns how many there are. */
static int report_busy(jv losses)
{
    int busy = 0;
    each_item (loss, losses) {
        if (!size_of(peek(loss, "pods")) || ++busy > LINES_MOST)
            continue;
        scoped jv pods = report_some(peek(loss, "pods"));
        log_line("Node/%s would lose its driver from under %s, as %s; let the GPU pods end, or %s",
                 text_at(loss, "node"), text_of(pods), text_at(loss, "cause"), text_at(loss, "fix"));
    }
    return busy;
}

static void report_idle(jv losses)
{
    scoped jv names = jv_array();
    each_item (loss, losses)
        if (!size_of(peek(loss, "pods")))
            push(&names, copy_at(loss, "node"));
    scoped jv some = report_some(names);
    if (size_of(names))
        log_line("these nodes run no GPU pod, and will lose a driver that no longer belongs there: %s", text_of(some));
}

/* On a refusal it first lifts the pause from the resources whose UIDs are in `paused`. */
static void check(const char *namespace_name, bool successor, jv paused, bool last)
{
    scoped jv held = jv_null();
    scoped jv losses = losses_find(namespace_name, successor, &held);
    each_item (sentence, last || !option_on("force") ? held : jv_null())
        log_line("%s, and another operator would give that driver to all its nodes at once; let the rollout finish, "
                 "put the proven spec back, or turn that resource's autoUpgrade off",
                 text_of(sentence));
    int busy = last || !option_on("force") ? report_busy(losses) : 0;
    if (busy && !option_on("force")) {
        resources_resume(paused);
        die(EXIT_REFUSED, "refused for %d node%s with GPU pods; --force releases all the same (nothing was changed)",
            busy, busy == 1 ? "" : "s");
    }
    if (size_of(held) && !option_on("force")) {
        resources_resume(paused);
        die(EXIT_REFUSED, "refused for a rollout; --force releases all the same (nothing was changed)");
    }
    if (last)
        report_idle(losses);
}

static bool remove_guard_part(const char *resource, const char *kind)
{
    scoped jv path = jv_string_fmt("/apis/admissionregistration.k8s.io/v1/%s/" GUARD, resource);
    scoped jv key = jv_string_fmt("%s/" GUARD, kind);
    scoped jv answer = request(option_on("dry-run") ? "GET" : "DELETE", text_of(path), NULL, jv_null());
    if (!is_null(answer))
        report_step("delete", "deleted", text_of(key));
    return !is_null(answer);
}

/* The finalizers go last, as they are what keeps the DaemonSets of a deleted resource. It returns false if all was done
 * before. */
static bool let_go(const char *namespace_name)
{
    bool any = variants_fold(namespace_name);
    any |= daemonsets_restore(namespace_name);
    any |= rollouts_end(namespace_name);
    any |= remove_guard_part("validatingadmissionpolicybindings", "ValidatingAdmissionPolicyBinding");
    any |= remove_guard_part("validatingadmissionpolicies", "ValidatingAdmissionPolicy");
    any |= resources_lift_finalizers();
    return any;
}

void release_drivers(const char *namespace_name, bool successor)
{
    scoped jv paused = jv_array();
    check(namespace_name, successor, paused, option_on("dry-run"));
    resources_pause(&paused);
    if (option_on("dry-run")) {
        let_go(namespace_name);
        return;
    }
    /* Until the pause, rigger may have begun to move a node. */
    check(namespace_name, successor, paused, true);
    /* A write that rigger decided on before it saw the pause may land late. So this ends only with a quiet round. */
    for (int round = 1; let_go(namespace_name); round++) {
        if (round == ROUNDS_MOST)
            die(EXIT_REFUSED, "something keeps undoing the release; scale rigger's Deployment to 0 and run this again");
        wait_seconds(QUIET_SECONDS);
        resources_pause(&paused);
    }
}
