#include "reconciler/nodes/member.h"

#include <stdlib.h>

#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/holder.h"
#include "reconciler/nodes/pull.h"
#include "reconciler/nodes/standing.h"
#include "reconciler/nodes/workloads.h"

static int stage_noted_in(const struct node_view *view, jv annotations)
{
    const struct campaign *campaign = view->member ? view->member->campaign : NULL;
    if (!campaign || !campaign_is_staged(campaign))
        return -1;
    scoped jv key = family_own_annotation(view->family, ANNOTATION_STAGE);
    scoped jv start = jv_string_fmt("%s/", text_at(campaign->record, "revision"));
    const char *noted = text_at(annotations, text_of(key));
    return starts_with(noted, text_of(start)) ? spec_stage_named(&campaign->policy->spec, noted + size_of(start)) : -1;
}

int member_stage(const struct node_view *view)
{
    return stage_noted_in(view, peek(view->row, "annotations"));
}

bool member_has_joined(const struct step *step)
{
    return stage_noted_in(step->view, step->annotations) >= 0;
}

static double noted_time(const struct node_view *view, const char *annotation)
{
    scoped jv key = family_own_annotation(view->family, annotation);
    return (double)strtoll(view_annotation(view, text_of(key)), NULL, 10);
}

static void remove_note(struct step *step, const char *annotation)
{
    scoped jv key = family_own_annotation(step->view->family, annotation);
    step_annotate(step, text_of(key), NULL);
}

void member_join(struct step *step, int stage)
{
    const struct campaign *campaign = step->view->member->campaign;
    scoped jv key = family_own_annotation(step->view->family, ANNOTATION_STAGE);
    put(&step->annotations,
        jv_string_fmt("%s/%s", text_at(campaign->record, "revision"), campaign->policy->spec.stages[stage].name),
        text_of(key));
    remove_note(step, ANNOTATION_SOAK);
}

/* How long a driver that has soaked for a while may be unproven. It is 0 if there is no limit. */
static double patience(const struct node_view *view)
{
    if (!view->driver.new_is_up)
        return view->family->driver_timeout;
    /* A validator that is stopped is no fault. */
    return view->driver.known_good ? 0 : view->family->validation_timeout;
}

/* Consumes the cause. */
static void blame(struct member *member, enum trouble trouble, jv cause)
{
    member->trouble = trouble;
    value_replace(&member->cause, cause);
}

static void find_trouble_in_soak(struct member *member, const struct node_view *view)
{
    double since = noted_time(view, ANNOTATION_UNPROVEN), limit = patience(view);
    jv fault = view->node->fault;
    if (view->driver.new_has_restarted)
        blame(member, TROUBLE_CONDEMNS, jv_string("its driver has crashed"));
    else if (view->driver.proof_fails)
        blame(member, TROUBLE_CONDEMNS, jv_string("its validator keeps failing"));
    else if (!view->driver.new_is_proven && since && limit && view->now >= since + limit + 1)
        blame(member, TROUBLE_CONDEMNS,
              jv_string_fmt("its %s has not been ready for %.0f s", view->driver.new_is_up ? "validator" : "driver",
                            limit));
    else if (is_object(fault))
        blame(member, view->now >= number_at(fault, "since") + number_at(fault, "for") ? TROUBLE_FAILS : TROUBLE_HALTS,
              jv_string_fmt("it has the signal %s in its soak of %s", text_at(fault, "name"),
                            text_at(member->campaign->record, "version")));
    else if (view->driver.broken)
        blame(member, TROUBLE_HALTS, jv_string("its driver cannot start"));
}

static void find_trouble(struct member *member, const struct node_view *view)
{
    bool on_trial = member->has && member->stage >= 0 && !campaign_has_passed(member->campaign, member->stage);
    const char *noted = view_annotation(view, ANNOTATION_CAUSE);
    scoped jv pull = under_way(view->state) ? pull_trouble(view) : jv_null();
    if (view->state == STATE_FAILED && member->list == LIST_FAILED)
        blame(member, on_trial && !view->not_ready ? TROUBLE_CONDEMNS : TROUBLE_HALTS,
              jv_string(*noted ? noted : "its upgrade has failed"));
    else if (is_string(pull))
        blame(member, TROUBLE_HALTS, value_take(&pull));
    else if (view->not_ready && (on_trial || (member->has && under_way(view->state) && view->driver.new_runs)))
        blame(member, TROUBLE_HALTS, jv_string("it is not ready since it has the new driver"));
    else if (on_trial && under_way(view->state) && view->driver.new_is_failing)
        blame(member, TROUBLE_CONDEMNS, jv_string("its driver keeps crashing"));
    else if (on_trial && !under_way(view->state))
        find_trouble_in_soak(member, view);
    else if (member->has && !under_way(view->state) && view->driver.broken && !view->not_ready)
        blame(member, TROUBLE_SUSPECT, jv_string("its driver crashes or cannot start"));
}

void member_describe(const struct node_view *view)
{
    struct member *member = view->member;
    const struct work *work = &view->work;
    struct node_counts counts = view_counts(view);
    bool due = work->due && counts.list != LIST_NONE;
    member->campaign->touched = true;
    member->list = counts.list;
    member->granted = counts.granted;
    member->pending = counts.totals & 1U << TOTAL_PENDING;
    member->done = counts.totals & 1U << TOTAL_DONE;
    member->unsure = work->unsure;
    member->system = view->node->class->system;
    member->returns = due && work->returns;
    member->urgent =
        member->returns && (view->driver.broken || view->state == STATE_FAILED ||
                            same_text(text_at(member->campaign->record, "failure", "node"), view->node->name));
    member->exempt = !member->returns && (!due || !view->driver.expected || work->brief || work->same_driver);
    member->lacks = due && !member->returns && !member->exempt;
    member->outdated = member->lacks && !work->forced;
    member->has = !due && !work->unsure && view->driver.expected && view->driver.is_wanted;
    member->behind = view->driver.expected && view->driver.present && !member->has && !member->lacks;
    member->down = view->driver.broken;
    member->not_ready = view->not_ready;
    member->absent = view->skipped || view->not_ready || same_text(view->other_holder, REPAIR_HOLDER);
    member->faulty = is_object(view->node->fault);
    member->broken = view->driver.broken || !view->driver.present || member->faulty;
    member->healthy = view->driver.new_is_proven && !view->not_ready && !under_way(view->state) && !view->other_holder;
    member->awaits_job = view->state == STATE_JOBS && due;
    member->soak_since = noted_time(view, ANNOTATION_SOAK);
    if (!member->granted) {
        bool has_left = view->skipped || (member->lacks && !under_way(view->state));
        member->stage = has_left ? -1 : member_stage(view);
    }
    scoped jv pods = due ? workloads_where(view, workload_holds_gpu) : jv_null();
    member->load = size_of(pods);
    blame(member, TROUBLE_NONE, jv_null());
    if (!view->skipped)
        find_trouble(member, view);
}

/* A node may have the wanted driver without being in a stage, as when the policy has changed on the way. It joins the
 * open stage if that names it, or has no other node to take. */
static void adopt(struct step *step)
{
    const struct member *member = step->view->member;
    const struct campaign *campaign = member->campaign;
    const struct standing *standing = &campaign->standing;
    int stage = standing->stage;
    if (!campaign_is_staged(campaign) || stage == campaign->policy->spec.stage_count || !standing->begun ||
        campaign_has_failed(campaign) || !member->has || member_has_joined(step) ||
        !stage_suits(campaign, stage, member))
        return;
    if (member->selected & 1U << (unsigned)stage ||
        (!standing->lacks && !standing->behind && !standing->stages[stage].members))
        member_join(step, stage);
}

static void time_soak(struct step *step)
{
    const struct node_view *view = step->view;
    scoped jv soak = family_own_annotation(view->family, ANNOTATION_SOAK);
    scoped jv unproven = family_own_annotation(view->family, ANNOTATION_UNPROVEN);
    if (view->driver.new_is_proven && !*step_annotation(step, text_of(soak)))
        step_overdue(step, text_of(soak), 0);
    bool on_trial = !campaign_has_passed(view->member->campaign, stage_noted_in(view, step->annotations));
    if (on_trial && view->not_ready) /* The driver may be the cause, so the soak begins again when the node is back. */
        step_annotate(step, text_of(soak), NULL);
    if (on_trial && !view->driver.new_is_proven && !view->not_ready && patience(view))
        step_overdue(step, text_of(unproven), patience(view));
    else
        step_annotate(step, text_of(unproven), NULL);
}

void member_keep_notes(struct step *step)
{
    const struct node_view *view = step->view;
    const struct member *member = view->member;
    if (view->work.unsure || (!member && !size_of(step->annotations)))
        return;
    if (member && !under_way(step->state))
        adopt(step);
    bool stays = member && member_has_joined(step) &&
                 (under_way(step->state) || !(member->lacks || campaign_rolls_back(member->campaign)));
    if (!stays)
        remove_note(step, ANNOTATION_STAGE);
    if (stays && !under_way(step->state)) {
        time_soak(step);
    } else {
        remove_note(step, ANNOTATION_SOAK);
        remove_note(step, ANNOTATION_UNPROVEN);
    }
}
