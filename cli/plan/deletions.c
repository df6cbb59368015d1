#include "cli/plan/deletions.h"

#include "cli/plan/input.h"
#include "common/base/nearest.h"
#include "common/program/options.h"
#include "common/stage/deployer.h"
#include "common/stage/object.h"

#include <strings.h>

#define NAME_LABEL "app.kubernetes.io/name"
#define INSTANCE_LABEL "app.kubernetes.io/instance"

/* Adds the Helm release, Argo CD application and Flux Kustomization that the object is marked with to a set. */
static void add_owners(jv *owners, jv row)
{
    jv annotations = peek(row, "metadata", "annotations"), labels = peek(row, "metadata", "labels");
    const char *tracking = text_at(annotations, ARGO_TRACKING); /* It reads APPLICATION:GROUP/KIND:NAMESPACE/NAME. */
    scoped jv helm =
        jv_string_fmt("helm %s/%s", text_at(annotations, HELM_NAMESPACE), text_at(annotations, HELM_RELEASE));
    scoped jv argo = jv_string_fmt("argo %.*s", (int)strcspn(tracking, ":"), tracking);
    scoped jv flux =
        jv_string_fmt("flux %s/%s", text_at(labels, FLUX_PREFIX "namespace"), text_at(labels, FLUX_PREFIX "name"));
    if (*text_at(annotations, HELM_RELEASE))
        put(owners, jv_true(), text_of(helm));
    if (*tracking)
        put(owners, jv_true(), text_of(argo));
    if (*text_at(labels, FLUX_PREFIX "name"))
        put(owners, jv_true(), text_of(flux));
}

static jv owners_of(jv row)
{
    jv owners = jv_object();
    add_owners(&owners, row);
    return owners;
}

static bool share_one(jv left, jv right)
{
    each_field (key, unused, left) {
        if (!is_null(peek_field(right, key)))
            return true;
    }
    return false;
}

/* Argo CD prunes an object in spite of Helm's mark, which counts there only when the application is deleted. */
static bool is_kept(jv row)
{
    jv metadata = peek(row, "metadata");
    if (*text_at(metadata, "labels", FLUX_PREFIX "name"))
        return deployer_flux_option(row, "prune", "disabled") || deployer_flux_ignores(row);
    if (*text_at(metadata, "annotations", ARGO_TRACKING))
        return deployer_argo_option(row, "Prune=false");
    return same_text(text_at(metadata, "annotations", HELM_POLICY), "keep") ||
           deployer_argo_option(row, "Prune=false") || deployer_flux_option(row, "prune", "disabled");
}

/* Argo CD may have put the name of its application in the instance label, so the chart's name counts too. */
static bool is_labelled_for(jv row, jv input)
{
    jv labels = peek(row, "metadata", "labels");
    each_item (object, *text_at(labels, NAME_LABEL) ? peek(input, "objects") : jv_null()) {
        if (same(peek(object, "metadata", "labels", NAME_LABEL), peek(labels, NAME_LABEL)))
            return true;
    }
    if (*text_at(labels, INSTANCE_LABEL))
        return same_text(text_at(labels, INSTANCE_LABEL), text_at(input, "release", "name"));
    return same_text(text_at(labels, "app.kubernetes.io/managed-by"), "Helm");
}

/* `owners` are those of the objects that the release still has. If none of them is marked, as in rendered files, the
 * chart's own labels are all that there is to go by. */
static bool belongs_to(jv row, jv input, jv owners)
{
    jv release = peek(input, "release"), annotations = peek(row, "metadata", "annotations");
    scoped jv own = owners_of(row);
    bool named = same_text(text_at(annotations, HELM_RELEASE), text_at(release, "name")) &&
                 same_text(text_at(annotations, HELM_NAMESPACE), text_at(release, "namespace"));
    if (named || share_one(own, owners))
        return true;
    bool of_other_release = *text_at(annotations, HELM_RELEASE) && !*text_at(row, "metadata", "labels", NAME_LABEL);
    return size_of(owners) == 0 && !of_other_release && is_labelled_for(row, input);
}

/* A dependency that was not rendered still has its objects. */
static bool is_of_stand_in(jv row, jv inputs)
{
    return has_text(inputs_last(inputs, "standIns"), text_at(row, "metadata", "labels", NAME_LABEL));
}

static bool may_go(jv row, jv inputs)
{
    return !inputs_hold(inputs, row) && !is_kept(row) && !is_of_stand_in(row, inputs);
}

static void add_owners_of_input(jv *owners, jv rows, jv input)
{
    each_field (key, row, rows) {
        if (input_holds(input, row))
            add_owners(owners, row);
    }
}

jv deletions_by_releases(jv rows, jv inputs)
{
    jv keys = jv_array();
    each_item (input, inputs) {
        if (is_null(peek(input, "release")))
            continue;
        scoped jv owners = jv_object();
        add_owners_of_input(&owners, rows, input);
        each_field (key, row, rows) {
            if (belongs_to(row, input, owners) && may_go(row, inputs))
                push(&keys, jv_copy(key));
        }
    }
    return keys;
}

static bool is_resource(const struct snapshot *seen, const char *kind)
{
    each_entry (family, snapshot_rows(seen, "family")) {
        scoped jv kinds = json_at(snapshot_text(seen, "family", family->key), "resources");
        if (has_text(kinds, kind))
            return true;
    }
    return false;
}

/* Returns the rows of the resources, ConfigMaps and Secrets that rigger did not make. */
static jv rows_of_users(const struct snapshot *seen)
{
    jv rows = jv_object();
    each_entry (entry, snapshot_rows(seen, "object")) {
        scoped jv parts = key_parts(entry->key);
        const char *kind = text_at(parts, "kind");
        if (!snapshot_text(seen, "live", entry->key).at &&
            (is_among(kind, "ConfigMap Secret") || is_resource(seen, kind)))
            put(&rows, snapshot_get(seen, "object", entry->key), entry->key);
    }
    return rows;
}

/* Helm deletes exactly what the manifest of the deployed release has and the new one lacks. */
static void add_left_release(jv *keys, jv rows, const struct proposal *proposal)
{
    scoped jv marked = is_object(proposal->deployed) ? jv_array() : deletions_by_releases(rows, proposal->change);
    each_field (key, row, rows) {
        bool belonged = has_text(marked, text_of(key)) || input_holds(proposal->deployed, row);
        each_item (input, proposal->base)
            belonged |= !is_null(peek(input, "release")) && input_holds(input, row);
        if (belonged && may_go(row, proposal->change))
            put(keys, jv_string("its release"), text_of(key));
    }
}

/* A snapshot also has objects that are not in git. If the base branch is given beside it, that says which are. */
static bool base_is_the_set(const struct proposal *proposal)
{
    scoped jv files = inputs_files(proposal->base);
    return !is_null(inputs_last(proposal->base, "snapshot")) && size_of(files) > 0;
}

/* Resources and overlays go unless they are marked for another release or application than the files are. Any other
 * object goes only if it is known to have come from the same files. */
static void add_pruned(jv *keys, jv rows, const struct proposal *proposal)
{
    scoped jv owners = jv_object();
    each_item (input, proposal->change)
        add_owners_of_input(&owners, rows, input);
    bool only_base = base_is_the_set(proposal);
    each_field (key, row, rows) {
        scoped jv own = owners_of(row);
        bool acts = !is_among(text_at(row, "kind"), "ConfigMap Secret") ||
                    !is_null(peek(row, "metadata", "labels", "rigger/overlay"));
        bool shared = share_one(own, owners), foreign = size_of(own) > 0 && size_of(owners) > 0 && !shared;
        bool in_base = inputs_hold(proposal->base, row);
        bool from_file = in_base && true_at(row, "metadata", "uidMadeUp");
        bool in_set = only_base ? in_base : shared || (!foreign && (acts || from_file));
        if (in_set && may_go(row, proposal->change))
            put(keys, jv_string("--prune"), text_of(key));
    }
}

/* As in kubectl, a kind may be written in any case, in the plural, and with its group. */
static bool names_kind(const struct snapshot *seen, const char *word, const char *kind)
{
    scoped jv bare = jv_string_sized(word, (int)strcspn(word, "."));
    scoped jv served = snapshot_get(seen, "synced", kind);
    return strcasecmp(text_of(bare), kind) == 0 || strcasecmp(text_of(bare), text_at(served, "resource")) == 0 ||
           (same_text(word, "cm") && same_text(kind, "ConfigMap"));
}

/* Returns the key of the one object that a value of --delete names, or an error. */
static jv find_named(const struct snapshot *seen, jv rows, const char *named)
{
    scoped jv parts = key_parts(named);
    scoped jv found = jv_array();
    scoped jv others = jv_array();
    each_field (key, row, rows) {
        jv namespace_name = peek(parts, "namespace");
        if (!names_kind(seen, text_at(parts, "kind"), text_at(row, "kind")) ||
            !(is_null(namespace_name) || same(namespace_name, peek(row, "metadata", "namespace"))))
            continue;
        if (same(peek(parts, "name"), peek(row, "metadata", "name")))
            push(&found, jv_copy(key));
        push(&others, copy_at(row, "metadata", "name"));
    }
    if (size_of(found) == 1)
        return jv_copy(peek_item(found, 0));
    scoped jv all = words_joined(found);
    if (size_of(found) > 1)
        return fail("--delete %s could be any of %s", named, text_of(all));
    const char *near = nearest_word(text_at(parts, "name"), others);
    if (near)
        return fail("--delete %s: there is no such object; did you mean %s?", named, near);
    return fail("--delete %s: there is no such resource, and no such ConfigMap or Secret of yours", named);
}

/* In a world that was made from manifests, the resources lack the finalizers that rigger would have put on them. */
static jv being_deleted(jv row, const struct source *source, const struct source *before, const char *key)
{
    jv deleting = jv_copy(row);
    scoped jv desired = snapshot_get(&before->judged, "desired", key);
    scoped jv finalizers = copy_at(row, "metadata", "finalizers");
    each_field (name, wanted, peek(desired, "finalizers")) {
        if (is_true(wanted) && !has_text(finalizers, text_of(name)))
            push(&finalizers, jv_copy(name));
    }
    if (size_of(finalizers) > 0)
        put(&deleting, value_take(&finalizers), "metadata", "finalizers");
    put(&deleting, timestamp_of(source->seen.time), "metadata", "deletionTimestamp");
    return deleting;
}

jv deletions_apply(const struct proposal *proposal, struct source *source, const struct source *before)
{
    bool has_release = !is_null(inputs_last(proposal->change, "release"));
    bool prunes = option_given("prune") ? option_on("prune") : has_release;
    if (!prunes && size_of(option("delete")) == 0)
        return jv_null();
    scoped jv rows = rows_of_users(&source->seen);
    scoped jv causes = jv_object();
    if (prunes && has_release)
        add_left_release(&causes, rows, proposal);
    if (option_on("prune"))
        add_pruned(&causes, rows, proposal);
    each_item (named, option("delete")) {
        scoped jv key = find_named(&source->seen, rows, text_of(named));
        if (failed(key))
            return value_take(&key);
        put(&causes, jv_string("--delete"), text_of(key));
    }
    each_field (key, cause, causes) {
        jv row = peek_field(rows, key);
        if (!is_null(peek(row, "metadata", "deletionTimestamp")))
            continue;
        /* A policy owns nothing, so it goes at once. */
        scoped jv next =
            is_resource(&source->seen, text_at(row, "kind")) && !starts_with(text_of(key), "MaintenancePolicy/")
                ? being_deleted(row, source, before, text_of(key))
                : jv_null();
        if (!is_null(next))
            put(&next, jv_copy(cause), "source");
        snapshot_put(&source->seen, "object", text_of(key), next);
        put(&source->deleted, jv_copy(row), text_of(key));
    }
    return jv_null();
}
