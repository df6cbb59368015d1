#include "cli/plan/redacted.h"

#include "cli/plan/effects.h"
#include "common/format/redact.h"
#include "common/stage/object.h"

static bool row_has_mark(const struct snapshot *tables, const char *table, const char *key)
{
    return redact_has_mark(snapshot_text(tables, table, key));
}

static bool has_marks(const struct snapshot *tables)
{
    each_entry (table, &tables->tables) {
        each_entry (row, snapshot_rows(tables, table->key)) {
            if (row_has_mark(tables, table->key, row->key))
                return true;
        }
    }
    return false;
}

/* Returns the names of the variables that hold a driver's digest. */
static jv digest_names(const struct snapshot *tables)
{
    scoped jv families = snapshot_table(tables, "family");
    jv names = jv_array();
    each_field (name, family, families)
        push(&names, copy_at(family, "data", "upgrade", "digest"));
    return names;
}

/* Lends the digest in a workload's pod template, or "" if it has none. */
static const char *digest_of(jv workload, jv names)
{
    jv pod = peek(workload, "spec", "template", "spec");
    for (int list = 0; list < 2; list++) {
        each_item (container, peek(pod, list ? "containers" : "initContainers")) {
            each_item (variable, peek(container, "env")) {
                if (has_text(names, text_at(variable, "name")) && *text_at(variable, "value"))
                    return text_at(variable, "value");
            }
        }
    }
    return "";
}

/* Returns whether the two texts differ, in which case the first is noted to become the second. */
static bool note_renaming(jv *renamings, const char *recorded, const char *replayed)
{
    bool differ = *recorded && *replayed && !same_text(recorded, replayed);
    if (differ)
        put(renamings, jv_string(replayed), recorded);
    return differ;
}

/* A driver keeps an older default image of an init container for as long as its digest shows that nothing else has
 * changed. A replay cannot check the real digest, so it takes the present default. Returns whether it did. */
static bool note_kept_images(jv *renamings, jv recorded, jv replayed)
{
    jv before = peek(recorded, "spec", "template", "spec", "initContainers");
    jv after = peek(replayed, "spec", "template", "spec", "initContainers");
    bool any = false;
    for (int i = 0; i < size_of(before); i++) {
        if (same(peek(peek_item(before, i), "name"), peek(peek_item(after, i), "name")))
            any |=
                note_renaming(renamings, text_at(peek_item(before, i), "image"), text_at(peek_item(after, i), "image"));
    }
    return any;
}

static jv renamed(jv value, jv renamings)
{
    if (is_string(value))
        return jv_copy(is_string(peek_field(renamings, value)) ? peek_field(renamings, value) : value);
    jv result = jv_copy(value);
    for (int i = 0; is_array(value) && i < size_of(value); i++)
        result = jv_array_set(result, i, renamed(peek_item(value, i), renamings));
    each_field (key, item, value)
        result = jv_object_set(result, jv_copy(key), renamed(item, renamings));
    return result;
}

/* Without the hash of its template, the applier compares the template itself. */
static void restate_row(struct snapshot *tables, const char *table, const char *key, jv renamings)
{
    scoped jv row = snapshot_get(tables, table, key);
    value_replace(&row, renamed(row, renamings));
    drop(&row, "metadata", "annotations", "rigger/template");
    snapshot_put(tables, table, key, row);
}

/* Compares what the recorded operator wanted with what the same resources give here, with their marks. */
static jv renamings_for(struct source *recording, const char *key, jv recorded, jv replayed)
{
    scoped jv names = digest_names(&recording->seen);
    scoped jv live = snapshot_get(&recording->seen, "live", key);
    jv renamings = jv_object();
    if (*digest_of(live, names) && is_null(recorded) && row_has_mark(&recording->seen, "live", key))
        source_cannot_know(
            recording, "driver-restart",
            jv_string_fmt("whether the digest of %s changes: it was made from a password that the recording hides",
                          key));
    if (!note_renaming(&renamings, digest_of(recorded, names), digest_of(replayed, names)))
        return renamings;
    note_renaming(&renamings, text_at(recorded, "metadata", "annotations", "rigger/plain-digest"),
                  text_at(replayed, "metadata", "annotations", "rigger/plain-digest"));
    if (note_kept_images(&renamings, recorded, replayed))
        push(&recording->unchecked,
             jv_string_fmt("which default images %s keeps: that depends on a password that the recording hides", key));
    return renamings;
}

static void mark_passwords(struct snapshot *seen)
{
    static const char *const TABLES[] = {"family", "object", "live", NULL};
    for (const char *const *table = TABLES; *table; table++) {
        scoped jv rows = snapshot_table(seen, *table);
        each_field (key, row, rows) {
            scoped jv redacted = redact_value(row, REDACT_FOR_REPLAY, jv_null());
            snapshot_put(seen, *table, text_of(key), redacted);
        }
    }
}

jv redacted_restate(struct source *recording)
{
    if (recording->live || !has_marks(&recording->seen))
        return jv_null();
    if (!recording->recorded) {
        mark_passwords(&recording->seen); /* The base branch's files may have brought passwords beside the marks. */
        return jv_null();
    }
    scoped_source replay = {0};
    each_entry (table, &recording->seen.tables) {
        each_entry (row, snapshot_rows(&recording->seen, table->key))
            snapshot_put_text(&replay.seen, table->key, row->key,
                              snapshot_text(&recording->seen, table->key, row->key));
    }
    replay.seen.time = recording->seen.time;
    scoped jv error = source_judge(&replay, "validate|render");
    if (failed(error))
        return value_take(&error);

    struct snapshot *seen = &recording->seen;
    scoped jv recorded = effects_wanted(seen);
    scoped jv replayed = effects_wanted(&replay.judged);
    scoped jv keys = map_sorted_keys(snapshot_rows(seen, "live"));
    scoped jv all_renamings = jv_object();
    each_item (name, keys) {
        const char *key = text_of(name);
        scoped jv wanted = json_text(peek(recorded, key));
        if (!row_has_mark(seen, "live", key) && !redact_has_mark(span_of_string(wanted)))
            continue;
        scoped jv renamings = renamings_for(recording, key, peek(recorded, key), peek(replayed, key));
        restate_row(seen, "live", key, renamings);
        restate_row(seen, "object", key, renamings);
        all_renamings = jv_object_merge(all_renamings, value_take(&renamings));
    }
    scoped jv pods = map_sorted_keys(snapshot_rows(seen, "pod"));
    each_item (pod, pods)
        restate_row(seen, "pod", text_of(pod), all_renamings);
    return jv_null();
}

jv redacted_prepare(struct source *source, const struct source *before)
{
    if (!has_marks(&before->seen))
        return source->recorded ? redacted_restate(source) : jv_null();
    each_item (sentence, before->unchecked)
        push(&source->unchecked, jv_copy(sentence));
    mark_passwords(&source->seen);
    return jv_null();
}

void redacted_drop_idle_changes(struct source *source)
{
    each_entry (row, snapshot_rows(&source->judged, "change")) {
        if (source->live || !row_has_mark(&source->judged, "change", row->key))
            continue;
        scoped jv key = jv_string(row->key);
        scoped jv change = snapshot_get(&source->judged, "change", row->key);
        if (same_text(text_at(change, "action"), "update") && !true_at(change, "restarts") &&
            same(peek(change, "before"), peek(change, "after")))
            snapshot_put(&source->judged, "change", text_of(key), jv_null());
    }
}
