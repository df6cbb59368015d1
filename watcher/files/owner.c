#include "watcher/files/owner.h"

#include "common/format/json.h"
#include "common/stage/deployer.h"
#include "common/stage/object.h"
#include "watcher/files/fields.h"
#include "watcher/scope.h"

#define FLUX_MANAGER "kustomize-controller"
#define ARGO_MANAGERS "argocd-controller argocd-application-controller"
#define TOOL_MANAGERS "helm helm-controller " ARGO_MANAGERS " " FLUX_MANAGER

/* Any time of an entry in managedFields ranks above any count of fields. */
static const double TOOL_RANK = 1e9;

static jv annotation(jv object, const char *key)
{
    return peek(object, "metadata", "annotations", key);
}

/* Lends the set of the fields below a key, in the notation of managedFields. It is null if the set lacks the key. */
static jv fields_below(jv fields, jv key)
{
    scoped jv name = jv_string_fmt("f:%s", text_of(key));
    return peek_field(fields, name);
}

static bool owns_annotation(jv entry, const char *key)
{
    scoped jv name = jv_string(key);
    return !is_null(fields_below(peek(entry, "fieldsV1", "f:metadata", "f:annotations"), name));
}

static bool applies_on_server(jv entry)
{
    return same_text(text_at(entry, "operation"), "Apply");
}

/* Programs that embed Helm, such as Terraform, have manager names of their own, but write Helm's annotation. */
static bool is_tool(jv entry)
{
    return is_among(text_at(entry, "manager"), TOOL_MANAGERS) || owns_annotation(entry, HELM_RELEASE) ||
           owns_annotation(entry, ARGO_TRACKING);
}

static int count_owned(jv fields, jv document)
{
    int count = 0;
    each_field (key, value, document) {
        jv below = fields_below(fields, key);
        count += is_null(below) ? 0 : 1 + count_owned(below, value);
    }
    return count;
}

/* Lends the entry of managedFields that stands for the object's owner, or null. Of the deployment tools, that is the
 * one that wrote last. If there is none, it is the applier that owns most of what the document sets. An entry that
 * owns only metadata, such as rigger's, is never the owner. */
static jv owning_entry(jv stored, jv document)
{
    jv best = jv_null();
    double best_rank = 0;
    each_item (entry, peek(stored, "metadata", "managedFields")) {
        jv fields = peek(entry, "fieldsV1");
        if (*text_at(entry, "subresource") || size_of(fields) == !is_null(peek(fields, "f:metadata")))
            continue;
        double rank = 0;
        if (is_tool(entry))
            rank = TOOL_RANK + unix_time(text_at(entry, "time"));
        else if (applies_on_server(entry) || owns_annotation(entry, LAST_APPLIED))
            rank = 1 + count_owned(fields, document);
        if (rank > best_rank) {
            best = entry;
            best_rank = rank;
        }
    }
    return best;
}

/* Whether the owner makes the other entry's fields its own before it applies. */
static bool takes_over(jv owner, jv other, jv document)
{
    const char *name = text_at(owner, "manager"), *other_name = text_at(other, "manager");
    if (same_text(name, other_name))
        return true;
    if (same_text(name, FLUX_MANAGER))
        return (starts_with(other_name, "kubectl") || same_text(other_name, "before-first-apply")) &&
               !deployer_flux_option(document, "ssa", "merge");
    return applies_on_server(owner) && is_among(name, "kubectl " ARGO_MANAGERS) &&
           same_text(other_name, "kubectl-client-side-apply");
}

/* Removes the fields that are in the set `owned` and not in the document. Server-side apply spares those that are also
 * in the set `shared`, and a patch from a client does not. */
static jv without_owned(jv object, jv owned, jv shared, jv document, bool on_server)
{
    jv rest = jv_copy(object);
    each_field (key, value, object) {
        jv own = fields_below(owned, key), others = fields_below(shared, key), wanted = peek_field(document, key);
        if (is_null(own))
            continue;
        bool left = is_null(wanted) && (is_null(others) || !on_server);
        bool atomic = size_of(own) == 0 && is_null(others); /* Nothing is owned below it, so it is replaced whole. */
        if (left || atomic)
            drop(&rest, text_of(key));
        else if (is_object(value))
            put(&rest, without_owned(value, own, others, wanted, on_server), text_of(key));
    }
    return rest;
}

static jv without_fields_of(jv owner, jv stored, jv document)
{
    scoped jv owned = jv_object();
    scoped jv shared = jv_object();
    each_item (entry, peek(stored, "metadata", "managedFields")) {
        jv *set = takes_over(owner, entry, document) ? &owned : &shared;
        if (!*text_at(entry, "subresource") && is_object(peek(entry, "fieldsV1")))
            value_replace(set, merge_patch(*set, peek(entry, "fieldsV1")));
    }
    return without_owned(stored, owned, shared, document, applies_on_server(owner));
}

jv without_fields_that_left(jv object, jv last, jv document)
{
    jv rest = jv_copy(object);
    each_field (key, value, last) {
        jv wanted = peek_field(document, key), present = peek_field(object, key);
        if (is_null(wanted))
            drop(&rest, text_of(key));
        else if (is_object(wanted) && is_object(present))
            put(&rest, without_fields_that_left(present, value, wanted), text_of(key));
    }
    return rest;
}

/* Returns all of the object that a user may have written. The pause of `rigger release` was never in a file. */
static jv all_that_users_write(jv stored)
{
    jv all = jv_copy(stored);
    put(&all, object_of("labels", copy_at(stored, "metadata", "labels")), "metadata");
    drop(&all, "status");
    drop(&all, RECORDED_FIELD);
    if (object_paused(stored) && !same_text(text_of(annotation(stored, PAUSE_ANNOTATION)), "released"))
        put(&all, jv_true(), "metadata", "annotations", PAUSE_ANNOTATION);
    return all;
}

/* Whether the object was saved without a trace of which fields were applied. Other kinds than these, such as a Node,
 * have many fields that no file ever set. */
static bool hides_its_history(jv stored, const struct apply_context *context)
{
    bool traced = !is_null(annotation(stored, LAST_APPLIED)) && is_null(annotation(stored, HELM_RELEASE)) &&
                  is_null(peek(stored, RECORDED_FIELD));
    return size_of(peek(stored, "metadata", "managedFields")) == 0 && !traced &&
           (context->custom || same_text(text_at(stored, "kind"), "ConfigMap"));
}

/* Whether Helm patches the object on the client's side, from a manifest that is known. */
static bool patches_previous(jv stored, jv document, const struct apply_context *context)
{
    return !is_null(context->previous) && !applies_on_server(owning_entry(stored, document));
}

static jv without_applied_last(jv stored, jv last, jv document)
{
    scoped jv settable = jv_copy(last);
    drop(&settable, "status");
    put(&settable,
        object_of("labels", copy_at(last, "metadata", "labels"), "annotations",
                  copy_at(last, "metadata", "annotations")),
        "metadata");
    if (is_null(peek(last, "metadata", "labels")))
        drop(&settable, "metadata", "labels");
    return without_fields_that_left(stored, settable, document);
}

jv owner_without_dropped(jv stored, jv document, const struct apply_context *context)
{
    jv owner = owning_entry(stored, document);
    if (patches_previous(stored, document, context))
        return without_applied_last(stored, context->previous, document);
    bool replaces = deployer_argo_option(document, "Replace=true") || deployer_argo_option(stored, "Replace=true");
    if (replaces || hides_its_history(stored, context)) {
        scoped jv all = all_that_users_write(stored);
        return without_fields_that_left(stored, all, document);
    }
    jv text = annotation(stored, LAST_APPLIED);
    bool by_annotation =
        is_string(text) && (owns_annotation(owner, LAST_APPLIED) || is_among(text_at(owner, "manager"), ARGO_MANAGERS));
    if (applies_on_server(owner) || (!is_null(owner) && !by_annotation))
        return without_fields_of(owner, stored, document);
    scoped jv last = json_value(span_of_string(text));
    return without_applied_last(stored, last, document);
}

/* Returns the fields of the document that differ from the previous one. */
static jv changed_fields(jv previous, jv document)
{
    jv changed = jv_object();
    each_field (key, value, document) {
        jv before = peek_field(previous, key);
        if (!same(before, value))
            put(&changed, is_object(before) && is_object(value) ? changed_fields(before, value) : jv_copy(value),
                text_of(key));
    }
    return changed;
}

/* Under Helm, the chart copies some values from the stored object. A rendering that saw no cluster has the chart's
 * defaults in their place, so the stored values are put back. */
static jv with_lookups(jv stored, jv document, jv lookups)
{
    jv completed = jv_copy(document);
    each_field (path, defaults, lookups) {
        jv rendered = dotted_peek(document, text_of(path)), present = dotted_peek(stored, text_of(path));
        each_field (key, value, defaults) {
            if (!same(peek_field(rendered, key), value))
                continue;
            jv place = jv_array_append(dotted_keys(text_of(path)), jv_copy(key));
            completed = jv_setpath(completed, place, jv_copy(peek_field(present, key)));
        }
    }
    return completed;
}

jv owner_sends(jv stored, jv document, const struct apply_context *context)
{
    bool by_flux = *text_at(stored, "metadata", "labels", FLUX_PREFIX "name") ||
                   same_text(text_at(owning_entry(stored, document), "manager"), FLUX_MANAGER);
    if (by_flux && (deployer_flux_ignores(stored) || deployer_flux_ignores(document) ||
                    deployer_flux_option(document, "ssa", "ifnotpresent")))
        return jv_null();
    /* Helm compares only the two manifests of a custom resource, so it leaves an edit by hand in place. */
    if (context->custom && patches_previous(stored, document, context))
        return changed_fields(context->previous, document);
    bool by_helm = !is_null(annotation(stored, HELM_RELEASE)) && is_null(annotation(stored, ARGO_TRACKING));
    return with_lookups(stored, document, by_helm && is_null(context->previous) ? context->lookups : jv_null());
}
