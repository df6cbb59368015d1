#include "reconciler/nodes/rollout.h"

#include <stdlib.h>

#include "common/stage/table.h"

struct map rollouts;

/* An index names its groups with text, so each list goes by a letter. */
#define LIST_GROUP(list) ((const char[]){(char)('a' + (list)), '\0'})

struct rollout *rollout_of(const char *key)
{
    struct entry *entry = map_add(&rollouts, key);
    if (!entry->value) {
        struct rollout *rollout = entry->value = allocate(sizeof *rollout);
        rollout->key = entry->key;
        rollout->verdict = jv_null();
        rollout->proven = jv_null();
        policy_read(&rollout->policy, jv_null());
    }
    return entry->value;
}

struct family *rollout_family(const struct rollout *rollout)
{
    return family_named(text_at(rollout->verdict, "family"));
}

static void rollout_free(void *value)
{
    struct rollout *rollout = value;
    jv_free(rollout->verdict);
    jv_free(rollout->proven);
    policy_free(&rollout->policy);
    index_clear(&rollout->lists);
    index_clear(&rollout->unavailable);
    index_clear(&rollout->driverless);
    index_clear(&rollout->repairs);
    free(rollout);
}

void rollout_release(struct rollout *rollout)
{
    if (is_null(rollout->verdict) && !rollout->members)
        rollout_free(map_remove(&rollouts, rollout->key));
}

void rollouts_forget(void)
{
    map_clear(&rollouts, rollout_free);
}

bool rollouts_any_enabled(const struct family *family)
{
    each_entry (it, &rollouts) {
        const struct rollout *rollout = it->value;
        if (rollout->policy.enabled && rollout_family(rollout) == family)
            return true;
    }
    return false;
}

static jv families_with_upgrades_on(void)
{
    jv names = jv_array();
    each_family (family)
        if (rollouts_any_enabled(family))
            push(&names, jv_string(family->name));
    return names;
}

static void take_verdict(struct rollout *rollout, jv verdict)
{
    jv source = peek(verdict, "upgrade");
    bool paused = true_at(verdict, "paused"), accepted = true_at(verdict, "accepted");
    if (paused != rollout->paused) /* Its pods may be on nodes that it is about to lose. */
        fleet_touch_all();
    else if (accepted != rollout->accepted || !same(source, rollout->policy.source))
        fleet_touch_rollout(rollout->key);
    rollout->paused = paused;
    rollout->accepted = accepted;
    rollout->touched = true;
    policy_free(&rollout->policy);
    policy_read(&rollout->policy, source);
    value_replace(&rollout->verdict,
                  is_object(source) ? object_of("family", copy_at(verdict, "family"), "uid", copy_at(verdict, "uid"),
                                                "generation", copy_at(verdict, "generation"))
                                    : jv_null());
}

void rollouts_update(void)
{
    struct table *verdicts = table("verdict");
    if (!verdicts->changes.count)
        return;
    scoped jv on_before = families_with_upgrades_on();
    each_change (it, verdicts) {
        if (!json_field(table_text(verdicts, it->key), "upgrade").at && !map_get(&rollouts, it->key))
            continue;
        scoped jv verdict = table_get(verdicts, it->key);
        take_verdict(rollout_of(it->key), verdict);
    }
    /* That decides whether a node with no driver keeps its state label. */
    scoped jv on_now = families_with_upgrades_on();
    if (!same(on_before, on_now))
        fleet_touch_all();
}

static enum node_list listed_in(struct node_counts counts)
{
    if (counts.granted)
        return LIST_GRANTED;
    return counts.member && counts.list < LIST_GRANTED ? LIST_BY_POLICY : counts.list;
}

/* `sign` is 1 to add the node, and -1 to take it out. */
static void add_counts(const char *name, struct node_counts counts, int sign)
{
    struct rollout *rollout = counts.rollout;
    if (!rollout)
        return;
    for (int total = 0; total < TOTALS; total++)
        if (counts.totals & 1U << total)
            rollout->totals[total] += sign;
    if (counts.granted)
        rollout->grants[counts.list] += sign;
    if (counts.list)
        index_set(&rollout->lists, name, sign < 0 ? NULL : LIST_GROUP(listed_in(counts)));
    if (counts.totals & 1U << TOTAL_UNAVAILABLE)
        index_set(&rollout->unavailable, name, sign < 0 ? NULL : "");
    if (counts.totals & 1U << TOTAL_DRIVERLESS)
        index_set(&rollout->driverless, name, sign < 0 ? NULL : "");
    if (counts.totals & 1U << TOTAL_REPAIRS)
        index_set(&rollout->repairs, name, sign < 0 ? NULL : "");
    rollout->members += sign;
    rollout->touched = true;
}

void rollout_count_node(struct node *node, const struct family *family, struct node_counts counts)
{
    struct node_counts *kept = fleet_counts(node, family);
    add_counts(node->name, *kept, -1);
    *kept = counts;
    add_counts(node->name, counts, 1);
}

int rollout_list_size(const struct rollout *rollout, enum node_list list)
{
    return (int)index_count(&rollout->lists, LIST_GROUP(list));
}

const char *rollout_list_member(const struct rollout *rollout, enum node_list list, int position)
{
    return index_member(&rollout->lists, LIST_GROUP(list), (size_t)position);
}

const char *rollout_unavailable_member(const struct rollout *rollout, int position)
{
    return index_member(&rollout->unavailable, "", (size_t)position);
}

const char *rollout_repaired_member(const struct rollout *rollout, int position)
{
    return index_member(&rollout->repairs, "", (size_t)position);
}

const char *rollout_driverless_member(const struct rollout *rollout, int position)
{
    return index_member(&rollout->driverless, "", (size_t)position);
}
