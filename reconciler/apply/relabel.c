#include "reconciler/apply/relabel.h"

#include "common/base/loop.h"
#include "common/format/variant.h"
#include "common/program/options.h"
#include "common/stage/object.h"
#include "common/stage/revisions.h"
#include "common/stage/stage.h"
#include "reconciler/apply/compare.h"
#include "reconciler/apply/inventory.h"
#include "reconciler/apply/pod-round.h"

#include <stdlib.h>

static const double PAUSE_AFTER_FAILURE = 0.5, PAUSE_FOR_COUNT = 2, LONGEST_PAUSE = 60;

/* The work on one generation of a DaemonSet. */
struct job {
    const char *key;
    struct pod_round round;
    int rounds;
    bool counted; /* The DaemonSet controller counts the pods as updated. */
    struct timer pause;
};

static struct map jobs; /* by the DaemonSet's key */

static bool is_for(const struct job *job, jv live)
{
    jv metadata = peek(job->round.daemonset, "metadata");
    return same(peek(metadata, "uid"), peek(live, "metadata", "uid")) &&
           same(peek(metadata, "generation"), peek(live, "metadata", "generation"));
}

static void end_job(struct job *job)
{
    timer_cancel(&job->pause);
    pod_round_free(&job->round);
    free(map_remove(&jobs, job->key));
}

/* On a pipe there is one round, and the next pass finds its result. */
static bool may_begin_round(const struct job *job)
{
    return !job->pause.armed && family_may_write(text_of(job->round.family)) && (stage_on_bus() || !job->rounds);
}

/* Takes the next step, if nothing is awaited. */
static void advance(void *data)
{
    struct job *job = data;
    if (job->round.in_flight)
        return;
    scoped jv live = table_get(table("live"), job->key), row = table_get(table("object"), job->key);
    struct managed_object *target = map_get(&targets, job->key);
    if (!is_for(job, live) || !target) {
        end_job(job);
        if (target)
            target_mark_due(target);
        return;
    }
    if (job->counted || number_at(row, "status", "observedGeneration") < number_at(live, "metadata", "generation"))
        return;
    if (job->round.is_whole && pods_are_counted(row, job->round.current, job->round.outdated)) {
        job->counted = true;
        timer_cancel(&job->pause);
        target_mark_due(target);
    } else if (may_begin_round(job)) {
        job->rounds++;
        pod_round_begin(&job->round);
    }
}

/* Pods may come and go while the controller's count is awaited, so even a round that went well is repeated in time. */
static void end_round(void *data)
{
    struct job *job = data;
    if (stage_on_bus())
        timer_set(&job->pause,
                  backoff(job->rounds, job->round.is_whole ? PAUSE_FOR_COUNT : PAUSE_AFTER_FAILURE, LONGEST_PAUSE));
    advance(job);
}

/* Whether Kubernetes counts the pods of this DaemonSet as updated. If not, this sees to it that it will. */
static bool pods_are_updated(const char *key, jv live, jv family)
{
    struct entry *entry = map_add(&jobs, key);
    struct job *job = entry->value;
    if (job)
        return job->counted && is_for(job, live);
    job = entry->value = allocate(sizeof *job);
    *job = (struct job){.key = entry->key, .pause = {.fire = advance, .data = job}};
    job->round = (struct pod_round){.family = copy_at(family, "name"),
                                    .daemonset = jv_copy(live),
                                    .holder = jv_copy(live),
                                    .on_end = end_round,
                                    .data = job};
    /* The server's answer to a write may be ahead of the row. The commit that brings the row then starts the job. */
    scoped jv seen = table_get(table("live"), key);
    if (is_for(job, seen))
        advance(job);
    return false;
}

jv compare_relabelling(const char *key, jv wanted, jv live, jv family)
{
    bool is_under_way = is_string(peek(live, "metadata", "annotations", RELABELLING_ANNOTATION));
    bool moves = !is_null(live) && !same_text(template_excluded_label(peek(wanted, "spec", "template")),
                                              template_excluded_label(peek(live, "spec", "template")));
    if (option_on("dry-run") || !(moves || (is_under_way && !pods_are_updated(key, live, family))))
        return compare(wanted, live, family);
    scoped jv next = jv_copy(wanted);
    put(&next, object_of("type", jv_string("OnDelete")), "spec", "updateStrategy");
    scoped jv strategy = copy_at(wanted, "spec", "updateStrategy");
    if (is_null(peek(strategy, "type")))
        put(&strategy, jv_string("RollingUpdate"), "type");
    put(&next, json_text(strategy), "metadata", "annotations", RELABELLING_ANNOTATION);
    return compare(next, live, family);
}

void relabel_on_commit(void)
{
    bool all = table("lease")->changes.count + table("family")->changes.count > 0;
    each_entry (job, &jobs)
        if (all || table_changed(table("object"), job->key))
            advance(job->value);
}

bool relabel_busy(void)
{
    each_entry (job, &jobs)
        if (((struct job *)job->value)->round.in_flight)
            return true;
    return false;
}
