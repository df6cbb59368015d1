#include "reconciler/apply/decide.h"

#include "common/api/api.h"
#include "common/program/options.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "reconciler/apply/candidate.h"
#include "reconciler/apply/compare.h"
#include "reconciler/apply/fields.h"
#include "reconciler/apply/retain.h"
#include "reconciler/apply/writer.h"

#include <string.h>

#define AS_RIGGER "?fieldManager=" FIELD_MANAGER

static struct decision without_request(enum sync_state sync_state)
{
    return (struct decision){sync_state, NULL, jv_null(), jv_null(), false};
}

/* Consumes `body` and `log_text`. */
static struct decision with_request(struct owner *owner, const char *type, jv body, jv log_text)
{
    const char *query = same_text(type, API_APPLY) ? AS_RIGGER "&force=true" : AS_RIGGER;
    bool deletion = same_text(type, API_JSON);
    jv request =
        object_of("method", jv_string(deletion ? "DELETE" : "PATCH"), "query", jv_string(deletion ? "" : query), "type",
                  jv_string(type), "body", body, "logText", log_text);
    return (struct decision){PENDING, owner, request, jv_null(), false};
}

/* Consumes `before_and_after`, which is {before, after}. */
static void add_change_row(struct decision *decision, const char *action, const char *part, jv before_and_after)
{
    decision->change = before_and_after;
    put(&decision->change, jv_string(action), "action");
    put(&decision->change, jv_string(decision->owner->key), "owner");
    put(&decision->change, jv_string(part), "part");
}

/* Whether the object belongs to a part that failed to render. If it does not name its part, it may belong to any. */
static bool is_in_failed_part(const struct owner *owner, jv live)
{
    jv part = peek(live, "metadata", "annotations", PART_ANNOTATION), faults = peek(owner->plan, "faults");
    each_item (fault, faults) {
        const char *failed_part = text_at(fault, "part");
        if (is_null(part) ||
            (starts_with(text_of(part), failed_part) && strchr("/", text_of(part)[strlen(failed_part)])))
            return true;
    }
    return false;
}

/* The proven driver may need objects that the candidate does not. */
static bool has_proven_driver(const struct owner *owner)
{
    each_row (row, table("retention"))
        if (map_find(&owner->targets, row->key) && keeps_proven(row->key))
            return true;
    return false;
}

static bool may_delete(const struct owner *owner, const char *key, jv live)
{
    if (!owner || !owner->key || has_text(peek(owner->plan, "keep"), key))
        return false;
    if (is_candidate(live))
        return candidate_removal(key);
    bool prunes = jv_get_kind(peek(owner->plan, "prune")) != JV_KIND_FALSE && !is_in_failed_part(owner, live) &&
                  !has_proven_driver(owner);
    return prunes || is_string(peek(owner->plan, "remove", key));
}

static bool still_exists(jv reference)
{
    scoped jv key = jv_string_fmt("%s/%s", text_at(reference, "kind"), text_at(reference, "name"));
    scoped jv row = table_get(table("object"), text_of(key));
    return same(peek(row, "metadata", "uid"), peek(reference, "uid"));
}

static jv reference_in(const struct desired_object *desired)
{
    struct span text = {desired->text, strlen(desired->text)};
    scoped jv references = json_at(json_field(text, "metadata"), "ownerReferences");
    return jv_copy(peek_item(references, 0));
}

/* The object's ownerReferences: every resource that wants it, and every existing owner that may not give it up yet. If
 * there are several, none is the controller. */
static jv owner_references(const struct managed_object *target, jv live)
{
    scoped jv by_uid = jv_object();
    jv present = peek(live, "metadata", "ownerReferences"), references = jv_array();
    each_item (reference, present) {
        const char *uid = text_at(reference, "uid");
        if (!map_find(&target->desired_by, uid) && !may_delete(map_get(&owners, uid), target->key, live) &&
            still_exists(reference))
            put(&by_uid, jv_copy(reference), uid);
    }
    each_entry (desired, &target->desired_by)
        put(&by_uid, reference_in(desired->value), desired->key);
    scoped jv order = sorted_keys(by_uid);
    each_item (uid, order) {
        jv reference = copy_at(by_uid, text_of(uid));
        if (size_of(order) > 1)
            drop(&reference, "controller");
        if (is_object(reference))
            push(&references, reference);
    }
    return references;
}

/* Whether rigger may write to the object. This repeats the test by which the watcher publishes a `live` row, for an
 * object that was read directly from the server. */
static bool is_adoptable(jv object, jv family)
{
    jv references = peek(object, "metadata", "ownerReferences");
    each_item (reference, references) {
        if (has_text(peek(family, "resources"), text_at(reference, "kind")))
            return true;
    }
    jv others = true_at(family, "data", "adoptByOwner") ? jv_null() : peek(family, "predecessors");
    scoped jv fields = fields_owned(object, others);
    return !is_null(fields) && is_null(object_controller(object));
}

static jv replace_operation(const char *path, jv value)
{
    return object_of("op", jv_string("replace"), "path", jv_string(path), "value", value);
}

static const char *past_tense(const char *action)
{
    if (same_text(action, "create"))
        return "created";
    return same_text(action, "adopt") ? "adopted" : "updated";
}

static struct decision request_for(struct owner *owner, jv difference, jv live, jv family)
{
    /* The previous operator's fields are taken over first. An apply cannot remove a field that another manager still
     * owns. */
    if (fields_have_manager(live, peek(family, "predecessors")))
        return with_request(
            owner, API_JSON_PATCH,
            JV_ARRAY(replace_operation("/metadata/resourceVersion", copy_at(live, "metadata", "resourceVersion")),
                     replace_operation("/metadata/managedFields", fields_adopted(live, peek(family, "predecessors")))),
            jv_string("its fields are now rigger's"));

    jv log_text =
        jv_string_fmt("%s for %s, as %s%s", past_tense(text_at(difference, "action")), owner->key,
                      text_at(difference, "why"), true_at(difference, "restarts") ? "; its pod template is new" : "");
    struct decision decision = with_request(owner, true_at(difference, "merge") ? API_MERGE_PATCH : API_APPLY,
                                            copy_at(difference, "body"), log_text);
    /* This makes the request differ after each new edit, so that the same repair does not count as a futile
     * repetition. */
    put(&decision.request, copy_at(live, "metadata", "resourceVersion"), "overResourceVersion");
    decision.undoes = true_at(difference, "undoes");
    return decision;
}

static bool is_create_only(const struct desired_object *desired)
{
    struct span text = {desired->text, strlen(desired->text)};
    return json_field(json_field(json_field(text, "metadata"), "annotations"), CREATE_ONLY_ANNOTATION).at;
}

static struct decision decide_desired(const struct managed_object *target, const struct desired_object *desired,
                                      jv live, bool is_whole)
{
    struct owner *owner = desired->owner;
    scoped jv family = table_get(table("family"), text_at(owner->plan, "family"));
    if (true_at(owner->plan, "paused") || object_paused(live))
        return without_request(PAUSED);
    if ((owner->deleting && !true_at(owner->plan, "whileDeleting")) || owner_keeps(owner, target->key))
        return without_request(SETTLED);
    if (!is_null(live) && is_create_only(desired))
        return without_request(SETTLED);
    if (!is_null(live) && !(is_whole && is_adoptable(live, family)))
        return without_request(FOREIGN);
    if (!is_null(peek(live, "metadata", "deletionTimestamp")))
        return without_request(REMOVING);
    if (!is_null(live) && keeps_proven(target->key))
        return without_request(SETTLED);
    scoped jv wanted = json_parse(desired->text, strlen(desired->text));
    if (is_null(peek(wanted, "metadata", "annotations", UNOWNED_ANNOTATION)))
        put(&wanted, owner_references(target, live), "metadata", "ownerReferences");
    put(&wanted, jv_string(desired->part), "metadata", "annotations", PART_ANNOTATION);
    scoped jv difference = compare_retaining(target->key, wanted, live, family);
    if (is_null(difference))
        return without_request(SETTLED);
    if (!owner->has_finalizers && !option_on("dry-run"))
        return without_request(PENDING);
    struct decision decision = request_for(owner, difference, live, family);
    if (option_on("dry-run")) {
        add_change_row(&decision, text_at(difference, "action"), desired->part,
                       compare_readably(difference, live, family));
        put(&decision.change, jv_bool(true_at(difference, "restarts")), "restarts");
        if (is_object(peek(decision.change, "after", "spec", "template"))) /* A plan tries this write as a dry run. */
            put(&decision.change, object_of("body", copy_at(difference, "body"), "merge", copy_at(difference, "merge")),
                "write");
    }
    return decision;
}

/* Invariant 3: the object is deleted only if each of its owners has a row that allows it. */
static struct decision decide_undesired(const struct managed_object *target, jv live)
{
    struct owner *owner = NULL;
    jv references = peek(live, "metadata", "ownerReferences");
    bool paused = object_paused(live);
    each_item (reference, references) {
        owner = map_get(&owners, text_at(reference, "uid"));
        if (!may_delete(owner, target->key, live))
            return without_request(SETTLED);
        paused |= true_at(owner->plan, "paused");
    }
    if (!owner || paused || !is_null(peek(live, "metadata", "deletionTimestamp")))
        return without_request(!owner ? SETTLED : paused ? PAUSED : REMOVING);
    jv policy = peek(owner->plan, "remove", target->key);
    const char *propagation = is_string(policy) ? text_of(policy) : "Background";
    if (is_candidate(live))
        propagation = candidate_removal(target->key);
    struct decision decision = with_request(owner, API_JSON,
                                            object_of("propagationPolicy", jv_string(propagation), "preconditions",
                                                      object_of("uid", copy_at(live, "metadata", "uid"))),
                                            jv_string_fmt("deleted, as %s no longer wants it%s", owner->key,
                                                          same_text(propagation, "Orphan") ? "; its pods stay" : ""));
    if (option_on("dry-run")) {
        add_change_row(&decision, "delete", text_at(live, "metadata", "annotations", PART_ANNOTATION),
                       compare_readably(jv_null(), live, jv_null()));
        put(&decision.change, jv_string(propagation), "propagation");
    }
    return decision;
}

/* The finalizers that the resource should have. One is lifted only when all objects listed under `remove` are gone. */
static jv finalizers_for(const struct owner *owner, jv present)
{
    jv wanted = peek(owner->plan, "finalizers"), removed = peek(owner->plan, "remove"), next = jv_array();
    bool all_removed = true;
    each_field (key, policy, removed)
        all_removed &= !table_has(table("live"), text_of(key));
    each_item (name, present) {
        if (!all_removed || jv_get_kind(peek(wanted, text_of(name))) != JV_KIND_FALSE)
            push(&next, jv_copy(name));
    }
    each_field (name, keep, wanted) {
        if (is_true(keep) && !has_text(present, text_of(name)) && !owner->deleting)
            push(&next, jv_copy(name));
    }
    return next;
}

/* rigger's own finalizers and annotations on a resource are bookkeeping, which a plan leaves out. */
static jv without_bookkeeping(jv metadata)
{
    jv finalizers = jv_array();
    each_item (name, peek(metadata, "finalizers"))
        if (!starts_with(text_of(name), "rigger/"))
            push(&finalizers, jv_copy(name));
    return object_of("metadata", object_of("finalizers", finalizers, "labels", copy_at(metadata, "labels")));
}

static void add_if_changed(jv *patch, jv metadata, const char *field, jv next)
{
    if (!same(next, peek(metadata, field)) && size_of(next) + size_of(peek(metadata, field)) > 0)
        put(patch, jv_copy(next), field);
    jv_free(next);
}

/* Patches the resource's own finalizers and annotations, or the labels of the operator's Namespace. */
static struct decision decide_metadata(const struct managed_object *target, struct owner *owner, jv object)
{
    jv metadata = peek(object, "metadata"), annotations = peek(owner->plan, "annotations");
    scoped jv patch = jv_null();
    if (is_null(object) || true_at(owner->plan, "paused"))
        return without_request(SETTLED);
    if (!same_text(target->key, owner->key)) {
        add_if_changed(&patch, metadata, "labels",
                       merge_patch(peek(metadata, "labels"), peek(owner->plan, "namespaceLabels")));
    } else {
        add_if_changed(&patch, metadata, "finalizers", finalizers_for(owner, peek(metadata, "finalizers")));
        if (!labels_hold(peek(metadata, "annotations"), annotations))
            put(&patch, jv_copy(annotations), "annotations");
    }
    if (is_null(patch))
        return without_request(SETTLED);
    scoped jv next = merge_patch(metadata, patch);
    scoped jv before = without_bookkeeping(metadata), after = without_bookkeeping(next);
    put(&patch, copy_at(metadata, "resourceVersion"), "resourceVersion");
    struct decision decision = with_request(owner, API_MERGE_PATCH, object_of("metadata", value_take(&patch)),
                                            jv_string("its metadata was set"));
    if (option_on("dry-run") && !same(before, after))
        add_change_row(&decision, "update", "", object_of("before", value_take(&before), "after", value_take(&after)));
    return decision;
}

struct decision decide(const struct managed_object *target)
{
    bool is_whole = false;
    scoped jv current = writer_current(target, &is_whole);
    const struct desired_object *desired = target_desired(target);
    if (desired && !desired->text)
        return decide_metadata(target, desired->owner, current);
    if (desired)
        return decide_desired(target, desired, current, is_whole);
    return is_whole ? decide_undesired(target, current) : without_request(SETTLED);
}
