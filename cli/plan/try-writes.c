#include "cli/plan/try-writes.h"

#include "cli/plan/dry-run.h"
#include "cli/plan/effects.h"
#include "common/api/api.h"
#include "common/format/placement.h"
#include "common/format/variant.h"
#include "common/stage/template-hash.h"
#include "reconciler/apply/fields.h"

#define TEMPLATE "spec", "template"

/* An adoption first takes over the fields of the old operator, which a dry run cannot do. An apply would therefore keep
 * the fields that the real write removes, and so the whole template is replaced instead. */
static jv request_for(jv change, jv path)
{
    jv body = peek(change, "write", "body");
    if (same_text(text_at(change, "action"), "adopt") && true_at(change, "restarts")) {
        jv step = object_of("op", jv_string("replace"), "path", jv_string("/spec/template"), "value",
                            copy_at(body, TEMPLATE));
        return object_of("method", jv_string("PATCH"), "path", jv_copy(path), "type", jv_string(API_JSON_PATCH), "body",
                         JV_ARRAY(step));
    }
    bool merge = true_at(change, "write", "merge");
    return object_of("method", jv_string("PATCH"), "path", jv_copy(path), "body", jv_copy(body), "type",
                     jv_string(merge ? API_MERGE_PATCH : API_APPLY), "query", jv_string(merge ? "" : "&force=true"));
}

static jv path_of(const struct source *source, jv object)
{
    scoped jv kind = snapshot_get(&source->seen, "synced", text_at(object, "kind"));
    return api_path(kind, text_at(object, "metadata", "namespace"), text_at(object, "metadata", "name"), NULL);
}

/* Where rigger places the pods, a change of their placement alone restarts none. */
static bool would_restart(jv change, jv live, jv stored)
{
    if (!daemonset_is_placed(peek(change, "write", "body"))) {
        scoped jv now = template_excluding(peek(live, TEMPLATE), ""),
                  next = template_excluding(peek(stored, TEMPLATE), "");
        return !same(now, next);
    }
    scoped jv before = template_fingerprint(peek(live, TEMPLATE)), after = template_fingerprint(peek(stored, TEMPLATE));
    return !same(before, after);
}

/* Whether the live template differs from the wanted one although rigger rendered it from the same, and nobody else has
 * edited it. Admission must then have changed it on its way in. */
static bool was_mutated(jv change, jv live)
{
    jv origin = peek(live, "metadata", "annotations", TEMPLATE_ANNOTATION);
    jv managers = peek(live, "metadata", "managedFields");
    each_item (entry, managers)
        if (!same_text(text_at(entry, "manager"), FIELD_MANAGER) &&
            size_of(peek(entry, "fieldsV1", "f:spec", "f:template")))
            return false;
    return true_at(change, "restarts") && size_of(managers) && is_string(origin) &&
           same(origin, peek(change, "write", "body", "metadata", "annotations", TEMPLATE_ANNOTATION));
}

/* The webhook will most likely do the same again. For a driver that is not sure enough to pass a gate on. */
static jv judge_untried(struct source *source, jv change, jv live, const char *cause)
{
    bool driver = daemonset_is_placed(peek(change, "write", "body"));
    if (source->live)
        note_unchecked(&source->unchecked, "what admission would make of the DaemonSets and Deployments", cause);
    if (!was_mutated(change, live))
        return jv_null();
    if (driver)
        source_cannot_know(
            source, "driver-restart",
            jv_string_fmt("a mutating webhook has changed the pod template of %s, and its drivers restart "
                          "unless it does the same again; that could not be tried: %s",
                          text_at(live, "metadata", "name"), cause));
    return object_of("restarts", jv_false());
}

/* The DaemonSet's earlier revisions that the write goes back to. Their pods are current again, and so stay. A
 * revision's row lacks its node selector, so where that is part of the pod it must not be changing now. */
static jv restored_revisions(const struct source *source, jv change, jv live, jv stored)
{
    scoped jv revisions = snapshot_get(&source->seen, "revision", text_at(live, "metadata", "uid"));
    scoped jv fingerprint = template_fingerprint(peek(stored, TEMPLATE));
    jv spec = peek(stored, TEMPLATE, "spec"), names = jv_array();
    bool placed = daemonset_is_placed(peek(change, "write", "body"));
    bool same_selector = same(peek(spec, "nodeSelector"), peek(live, TEMPLATE, "spec", "nodeSelector"));
    each_field (name, template, peek(revisions, "templates")) {
        jv then = peek(template, "tolerations"), next = peek(spec, "tolerations");
        bool same_place = same_selector && (same(then, next) || size_of(then) + size_of(next) == 0);
        if (!same(name, peek(revisions, "hash")) && same(peek(template, "fingerprint"), fingerprint) &&
            (placed || same_place))
            push(&names, jv_copy(name));
    }
    return names;
}

static jv judge(struct source *source, const char *key, jv result)
{
    scoped jv change = snapshot_get(&source->judged, "change", key), live = snapshot_get(&source->seen, "live", key);
    if (is_string(peek(result, "refused")))
        return object_of("refusal", copy_at(result, "refused"));
    if (is_string(peek(result, "untried")))
        return judge_untried(source, change, live, text_at(result, "untried"));
    jv tried = object_of("stored", copy_at(result, "admitted"));
    /* If the files hold the workload too, its row is no longer what the server has. */
    bool comparable = is_object(live) && !json_field(snapshot_text(&source->seen, "object", key), "source").at;
    if (comparable && would_restart(change, live, peek(tried, "stored")) != true_at(change, "restarts"))
        put(&tried, jv_bool(!true_at(change, "restarts")), "restarts");
    scoped jv restored = comparable ? restored_revisions(source, change, live, peek(tried, "stored")) : jv_null();
    if (size_of(restored))
        put(&tried, value_take(&restored), "restores");
    return tried;
}

jv try_writes(struct source *source)
{
    scoped jv keys = jv_array(), requests = jv_array();
    each_entry (row, snapshot_rows(&source->judged, "change")) {
        if (!json_field(snapshot_text(&source->judged, "change", row->key), "write").at)
            continue;
        scoped jv change = snapshot_get(&source->judged, "change", row->key);
        scoped jv path = path_of(source, peek(change, "write", "body"));
        if (failed(path))
            return value_take(&path);
        push(&keys, jv_string(row->key));
        push(&requests, request_for(change, path));
    }
    scoped jv results = source->live ? dry_run_all(requests) : jv_null();
    scoped jv offline = object_of("untried", jv_string(NO_CLUSTER));
    scoped jv all = jv_object(), corrections = jv_object();
    for (int i = 0; i < size_of(keys); i++) {
        const char *key = text_of(peek_item(keys, i));
        jv tried = judge(source, key, source->live ? peek_item(results, i) : offline);
        if (!is_null(peek(tried, "restarts")) || !is_null(peek(tried, "restores")))
            put(&corrections, object_of("restarts", copy_at(tried, "restarts"), "restores", copy_at(tried, "restores")),
                key);
        put(&all, tried, key);
    }
    scoped jv error = effects_suppose(source, "trial", corrections);
    return failed(error) ? value_take(&error) : value_take(&all);
}

void try_writes_correct(jv *change, jv tried, jv live)
{
    if (daemonset_is_placed(peek(*change, "write", "body")))
        put(change, jv_true(), "placed");
    drop(change, "write");
    if (is_string(peek(tried, "refusal")))
        put(change, copy_at(tried, "refusal"), "refusal");
    if (is_array(peek(tried, "restores")))
        put(change, copy_at(tried, "restores"), "restores");
    if (is_null(peek(tried, "restarts")))
        return;
    bool restarts = true_at(tried, "restarts");
    put(change, jv_bool(restarts), "restarts");
    put(change, jv_bool(restarts), "mutated");
    put(change, copy_at(live, TEMPLATE), "before", TEMPLATE);
    put(change, restarts ? copy_at(tried, "stored", TEMPLATE) : copy_at(live, TEMPLATE), "after", TEMPLATE);
}
