#include "reconciler/apply/bequest.h"

#include "common/base/loop.h"
#include "common/format/placement.h"
#include "common/stage/object.h"
#include "common/stage/stage.h"
#include "reconciler/apply/inventory.h"
#include "reconciler/apply/pod-round.h"

#include <stdlib.h>

static const double FIRST_PAUSE = 0.5, LONGEST_PAUSE = 60;

struct bequest {
    const char *key;
    struct pod_round round;
    int failures;
    struct timer pause;
};

static struct map bequests; /* by the candidate's key */

static jv heir_of(jv candidate)
{
    return jv_string_fmt("DaemonSet/%s/%s", text_at(candidate, "metadata", "namespace"),
                         text_at(candidate, "metadata", "annotations", CANDIDATE_OF_ANNOTATION));
}

bool bequest_is_needed(const char *key)
{
    scoped jv candidate = table_get(table("live"), key), heir = heir_of(candidate);
    scoped jv start = jv_string_fmt("DaemonSet/%s/", text_at(candidate, "metadata", "namespace"));
    each_row (row, table("live")) {
        if (!starts_with(row->key, text_of(start)) || same_text(row->key, key) || same_text(row->key, text_of(heir)))
            continue;
        scoped jv selector = json_at(json_field(table_text(table("live"), row->key), "spec"), "selector");
        if (labels_hold(peek(candidate, "spec", "template", "metadata", "labels"), peek(selector, "matchLabels")))
            return true;
    }
    return false;
}

static void look_again(void *data)
{
    struct managed_object *target = map_get(&targets, ((struct bequest *)data)->key);
    if (target)
        target_mark_due(target);
}

static void end_round(void *data)
{
    struct bequest *bequest = data;
    if (bequest->round.is_whole)
        look_again(bequest);
    else
        timer_set(&bequest->pause, backoff(++bequest->failures, FIRST_PAUSE, LONGEST_PAUSE));
}

static void begin_round(struct bequest *bequest)
{
    scoped jv candidate = table_get(table("live"), bequest->key), heir = heir_of(candidate);
    const struct owner *owner = map_get(&owners, text_at(object_controller(candidate), "uid"));
    if (!owner || true_at(owner->plan, "paused") || !family_may_write(text_at(owner->plan, "family")))
        return;
    pod_round_free(&bequest->round);
    bequest->round = (struct pod_round){.family = copy_at(owner->plan, "family"),
                                        .daemonset = table_get(table("live"), text_of(heir)),
                                        .holder = value_take(&candidate),
                                        .on_end = end_round,
                                        .data = bequest};
    pod_round_begin(&bequest->round);
}

bool bequest_is_made(const char *key)
{
    struct entry *entry = map_add(&bequests, key);
    struct bequest *bequest = entry->value;
    if (!bequest) {
        bequest = entry->value = allocate(sizeof *bequest);
        *bequest = (struct bequest){.key = entry->key, .pause = {.fire = look_again, .data = bequest}};
    }
    if (!bequest->round.is_whole && !bequest->round.in_flight && !bequest->pause.armed)
        begin_round(bequest);
    return bequest->round.is_whole;
}

/* A bequest is forgotten once the planner no longer lets the candidate go, as that may get pods again. */
void bequests_on_commit(void)
{
    each_entry (entry, &bequests) {
        struct bequest *bequest = entry->value;
        if (json_field(table_text(table("retention"), entry->key), "remove").at || bequest->round.in_flight) {
            if (table("lease")->changes.count)
                look_again(bequest);
            continue;
        }
        timer_cancel(&bequest->pause);
        pod_round_free(&bequest->round);
        free(map_remove(&bequests, entry->key));
    }
}

bool bequests_busy(void)
{
    each_entry (entry, &bequests)
        if (((struct bequest *)entry->value)->round.in_flight)
            return true;
    return false;
}
