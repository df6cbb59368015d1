#include "reconciler/nodes/waves.h"

#include <math.h>

#include "common/stage/table.h"
#include "reconciler/nodes/order.h"
#include "reconciler/nodes/standing.h"

/* Two policies whose windows take turns could be waited for without end, if neither has room in the budget. */
enum { MOST_WAITS_IN_A_ROW = 200 };

struct play {
    struct rollout *rollout;
    jv *rows;
    jv schedules; /* These are by the key of their campaign. */
    double time;
    int wave;
    struct usage_of_budget usage;   /* The present wave uses this much. */
    struct usage_of_budget between; /* This much stays in use when a wave is over. */
    const char *failed;             /* This is the first node that has failed or would, or NULL. */
    int served[LIST_GRANTED];       /* So many nodes of each queue have started. */
};

#define each_campaign_of(it, play)                                                              \
    for (struct entry *it##_entry = campaigns.first; it##_entry; it##_entry = it##_entry->next) \
        for (struct campaign *it = it##_entry->value; it && it->rollout == (play)->rollout; it = NULL)

/* This consumes `value`. */
static void complete_row(struct play *play, const char *node, const char *field, jv value)
{
    if (is_object(peek(*play->rows, node)) && is_null(peek(*play->rows, node, "wave")))
        put(play->rows, value, node, field);
    else
        jv_free(value);
}

static bool is_blocked(const struct play *play, const char *node)
{
    return size_of(peek(*play->rows, node, "blocks"));
}

/* A node that fails stays cordoned and keeps its slot, so every later wave is smaller. */
static void count_failure(struct play *play, const char *node, enum node_list queue)
{
    play->between = budget_usage_with(play->between, queue);
    play->failed = play->failed ? play->failed : node;
}

static void start(struct play *play, const char *node, enum node_list queue)
{
    play->usage = budget_usage_with(play->usage, queue);
    complete_row(play, node, "wave", jv_number(play->wave));
    if (is_blocked(play, node))
        count_failure(play, node, queue);
}

/* Gives true if any node is under way that will end its upgrade, or fail in it. */
static bool count_under_way(struct play *play)
{
    bool any = false;
    for (enum node_list list = LIST_RESERVED; list <= LIST_FAILED; list++) {
        for (int i = 0; i < rollout_list_size(play->rollout, list); i++) {
            const char *node = rollout_list_member(play->rollout, list, i);
            bool stays = is_blocked(play, node) || (list == LIST_FAILED && is_null(peek(*play->rows, node)));
            if (stays && play->between.slots < play->usage.slots)
                count_failure(play, node, QUEUE_READY);
            complete_row(play, node, "wave", jv_number(1));
            any = true;
        }
    }
    return any;
}

/* Lets the stages pass that would have by now. */
static void review(const struct play *play, struct campaign *campaign)
{
    const struct policy_spec *spec = &campaign->policy->spec;
    policy_set_time(campaign->policy, play->time);
    for (bool passes = true; passes;) {
        standing_update(campaign, play->time);
        int stage = campaign->standing.stage;
        enum stage_state state = stage < spec->stage_count ? campaign->standing.stages[stage].state : STAGE_PENDING;
        passes = state == STAGE_PASSED || state == STAGE_AWAITING_APPROVAL;
        if (passes) {
            jv passed = copy_at(campaign->record, "passed");
            push(&passed, jv_string(spec->stages[stage].name));
            put(&campaign->record, passed, "passed");
        } else if (campaign->standing.proven && campaign_is_staged(campaign)) {
            put(&campaign->record, jv_true(), "proven");
            passes = true;
        }
    }
    order_choose_group(campaign);
}

static void note_window(struct play *play, const struct campaign *campaign)
{
    const struct opening *opening = &campaign->policy->opening;
    jv windows = copy_at(play->schedules, campaign->key, "windows");
    if (opening->open && !opening->endless &&
        number_at(peek_item(windows, size_of(windows) - 1), "closes") != opening->until)
        push(&windows, object_of("opens", jv_number(opening->since), "closes", jv_number(opening->until), "timeZone",
                                 jv_string(opening->zone)));
    put(&play->schedules, windows, campaign->key, "windows");
}

/* Adds the member to the last of its schedule's stages, or to a new one. */
static void note_start(struct play *play, const struct member *member)
{
    const struct campaign *campaign = member->campaign;
    note_window(play, campaign);
    const struct stage_spec *spec = member->stage >= 0 ? &campaign->policy->spec.stages[member->stage] : NULL;
    jv stages = copy_at(play->schedules, campaign->key, "stages");
    int last = size_of(stages) - 1;
    if (last < 0 || !same_text(text_at(peek_item(stages, last), "name"), spec ? spec->name : "")) {
        push(&stages, spec ? object_of("name", jv_string(spec->name), "soak", jv_number(spec->soak), "approval",
                                       jv_bool(spec->approval), "starts", jv_number(play->time))
                           : object_of("starts", jv_number(play->time)));
        last++;
    }
    jv stage = jv_copy(peek_item(stages, last));
    double ends = play->time + WAVE_SECONDS + number_at(stage, "soak");
    put(&stage, jv_number(number_at(stage, "nodes") + 1), "nodes");
    put(&stage, jv_number(number_at(stage, "waves") + (number_at(stage, "ends") != ends)), "waves");
    put(&stage, jv_number(ends), "ends");
    put(&play->schedules, jv_array_set(stages, last, stage), campaign->key, "stages");
    put(&play->schedules, jv_number(ends), campaign->key, "ends");
    if (spec && is_object(peek(*play->rows, member->node->name)))
        put(play->rows, jv_string(spec->name), member->node->name, "stage");
}

/* Gives the stage that has no node left to upgrade, and is yet to pass, in a list. Its `soak` is what remains. */
static jv stage_in_soak(const struct play *play, const struct campaign *campaign)
{
    if (!is_among(text_at(campaign->standing.waits, "for"), "soak approval"))
        return jv_array();
    const struct stage_spec *spec = &campaign->policy->spec.stages[campaign->standing.stage];
    double ends = fmax(campaign->standing.stages[campaign->standing.stage].soak_ends, play->time);
    return JV_ARRAY(object_of("name", jv_string(spec->name), "nodes", jv_number(0), "waves", jv_number(0), "soak",
                              jv_number(ends - play->time), "approval", jv_bool(spec->approval), "starts",
                              jv_number(play->time), "ends", jv_number(ends)));
}

static void begin_campaign(struct play *play, struct campaign *campaign)
{
    jv stages = stage_in_soak(play, campaign);
    review(play, campaign);
    put(&play->schedules,
        object_of("policy", jv_copy(campaign->policy->key), "rollout", jv_string(play->rollout->key), "faults",
                  jv_array_concat(jv_copy(campaign->policy->spec.faults), jv_copy(campaign->standing.faults)), "stages",
                  stages, "windows", jv_array(), "waveSeconds", jv_number(WAVE_SECONDS)),
        campaign->key);
    each_member (member, campaign) {
        const char *node = member->node->name;
        if (!is_object(peek(*play->rows, node)))
            continue;
        put(play->rows, jv_copy(campaign->policy->key), node, "policy");
        if (*member->group->name)
            put(play->rows, jv_string(member->group->name), node, "group");
        if (!member_is_under_way(member))
            continue;
        member->stage = member->stage < 0 && member->broken ? order_stage_for(member) : member->stage;
        member->trouble = TROUBLE_NONE; /* It has a row, so it is to be tried again. */
        member->list = LIST_WORKING;
        note_start(play, member);
    }
}

static bool start_members(struct play *play, struct campaign *campaign)
{
    bool any = false;
    struct member *member = NULL;
    for (review(play, campaign); (member = order_next(campaign, play->usage)); review(play, campaign)) {
        member->stage = order_stage_for(member);
        start(play, member->node->name, member->list);
        note_start(play, member);
        member->list = LIST_WORKING;
        any = true;
    }
    return any;
}

static bool start_wave(struct play *play)
{
    bool any = false;
    each_campaign_of (campaign, play)
        any |= start_members(play, campaign);
    for (enum node_list queue = QUEUE_CORDONED; queue <= QUEUE_NOT_READY; queue++) {
        const char *node = NULL;
        while ((node = rollout_list_member(play->rollout, queue, play->served[queue])) &&
               budget_may_start(play->rollout, play->usage, queue) == MAY_START) {
            start(play, node, queue);
            play->served[queue]++;
            any = true;
        }
    }
    return any;
}

static void end_upgrade(const struct play *play, struct member *member)
{
    if (is_blocked(play, member->node->name)) {
        member->list = LIST_FAILED;
        member->trouble = TROUBLE_HALTS;
        value_replace(&member->cause, jv_string("a pod is in its way"));
        return;
    }
    member->has = member->has || member->lacks;
    member->healthy = true;
    member->lacks = member->outdated = member->returns = member->pending = member->broken = false;
    member->behind = member->down = false;
    member->list = LIST_NONE;
    member->soak_since = play->time;
}

static void end_wave(struct play *play)
{
    play->wave++;
    play->time += WAVE_SECONDS;
    play->usage = play->between;
    each_campaign_of (campaign, play)
        each_member (member, campaign)
            if (member->list == LIST_WORKING && !member->trouble)
                end_upgrade(play, member);
}

/* Gives the next time at which a soak ends or a window opens for a node that waits, or infinity. */
static double next_chance(const struct play *play)
{
    double earliest = INFINITY;
    each_campaign_of (campaign, play) {
        const struct opening *opening = &campaign->policy->opening;
        if (is_number(peek(campaign->standing.waits, "until")) && campaign->standing.pending)
            earliest = fmin(earliest, number_at(campaign->standing.waits, "until"));
        else if (campaign->standing.returning && !opening->open && opening->next)
            earliest = fmin(earliest, opening->next);
    }
    return earliest;
}

static jv why_no_slot(const struct play *play, enum node_list queue)
{
    enum start_answer answer = budget_may_start(play->rollout, play->between, queue);
    if (answer == START_HALTED)
        return jv_string("a failure of the new driver");
    if (answer == MAY_START)
        return jv_string("the nodes that go before it");
    const char *limit = answer == START_NO_SLOT ? "maxParallelUpgrades" : "maxUnavailable";
    if (play->failed)
        return jv_string_fmt("%s, which is used up once %s has failed", limit, play->failed);
    return jv_string_fmt("%s, which is used up", limit);
}

static void note_held(struct play *play)
{
    for (enum node_list queue = QUEUE_CORDONED; queue <= QUEUE_NOT_READY; queue++)
        for (int i = play->served[queue]; i < rollout_list_size(play->rollout, queue); i++)
            complete_row(play, rollout_list_member(play->rollout, queue, i), "held", why_no_slot(play, queue));
    each_campaign_of (campaign, play) {
        each_member (member, campaign) {
            if (!member_is_queued(member))
                continue;
            scoped jv wait = order_wait(member);
            complete_row(play, member->node->name, "held",
                         is_null(wait) ? why_no_slot(play, member->list)
                                       : jv_string_fmt("the wait for %s", text_at(wait, "cause")));
            if (is_string(peek(wait, "fix")))
                complete_row(play, member->node->name, "fix", copy_at(wait, "fix"));
        }
    }
}

void waves_count(jv *rows, struct rollout *rollout, double now)
{
    struct play play = {.rollout = rollout,
                        .rows = rows,
                        .schedules = jv_object(),
                        .time = now,
                        .wave = 1,
                        .usage = budget_usage(rollout)};
    play.between.unavailable = play.usage.unavailable - play.usage.slots;
    each_campaign_of (campaign, &play)
        begin_campaign(&play, campaign);
    bool is_running = count_under_way(&play);
    for (int waits = 0; waits < MOST_WAITS_IN_A_ROW; is_running = false) {
        if (start_wave(&play) || is_running) {
            end_wave(&play);
            waits = 0;
        } else if (isfinite(next_chance(&play))) {
            play.time = next_chance(&play);
            waits++;
        } else {
            break;
        }
    }
    note_held(&play);
    each_field (key, schedule, play.schedules)
        if (size_of(peek(schedule, "stages")) || size_of(peek(schedule, "faults")))
            table_put(table("schedule"), text_of(key), schedule);
    jv_free(play.schedules);
}
