#include "cli/plan/garbage.h"

#include "common/stage/object.h"

/* Lends the key of a deleted resource that owns the object, if the object has no other owner left. */
static jv deleted_owner(jv object, jv keys_by_uid)
{
    jv owner = jv_null();
    each_item (reference, peek(object, "metadata", "ownerReferences")) {
        owner = peek(keys_by_uid, text_at(reference, "uid"));
        if (is_null(owner))
            break;
    }
    return owner;
}

static bool runs_a_driver(const struct snapshot *judged, const char *daemonset)
{
    each_entry (node, snapshot_rows(judged, "forecast")) {
        scoped jv key = json_at(snapshot_text(judged, "forecast", node->key), "daemonSet");
        if (same_text(text_of(key), daemonset))
            return true;
    }
    return false;
}

void garbage_collect(struct source *source)
{
    scoped jv keys_by_uid = jv_object();
    each_field (key, row, source->deleted)
        put(&keys_by_uid, jv_copy(key), text_at(row, "metadata", "uid"));
    if (size_of(keys_by_uid) == 0)
        return;
    each_entry (entry, snapshot_rows(&source->seen, "live")) {
        scoped jv object = snapshot_get(&source->seen, "live", entry->key);
        jv owner = deleted_owner(object, keys_by_uid);
        if (is_null(owner))
            continue;
        scoped jv resource = snapshot_get(&source->seen, "object", text_of(owner));
        bool guarded = size_of(peek(resource, "metadata", "finalizers")) > 0;
        if (!guarded && runs_a_driver(&source->judged, entry->key))
            source_cannot_know(source, "eviction",
                               jv_string_fmt("%s has no finalizer, so Kubernetes would remove its drivers at once, "
                                             "from under any job",
                                             text_of(owner)));
        scoped jv change = object_of("action", jv_string("delete"), "owner", jv_copy(owner), "propagation",
                                     jv_string("Background"), "before", jv_copy(object));
        if (!snapshot_text(&source->judged, "change", entry->key).at && !(guarded && object_paused(resource)))
            snapshot_put(&source->judged, "change", entry->key, change);
    }
}
