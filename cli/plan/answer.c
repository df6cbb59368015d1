#include "cli/plan/answer.h"

#include "cli/plan/edits.h"
#include "cli/plan/effects.h"
#include "cli/plan/garbage.h"
#include "cli/plan/pods.h"
#include "cli/plan/rules.h"
#include "cli/plan/schedules.h"
#include "cli/plan/suspects.h"
#include "cli/plan/try-evictions.h"
#include "cli/plan/try-pods.h"
#include "cli/plan/try-writes.h"
#include "common/format/json.h"
#include "common/program/options.h"
#include "common/rules/rule.h"
#include "family/kinds-file.h"

#include <sys/stat.h>

static jv pods_by_owner(const struct snapshot *tables)
{
    jv counts = jv_object();
    each_entry (pod, snapshot_rows(tables, "pod")) {
        scoped jv name = json_at(json_field(snapshot_text(tables, "pod", pod->key), "owner"), "name");
        put(&counts, jv_number(number_at(counts, text_of(name)) + 1), text_of(name));
    }
    return counts;
}

/* Gives the resources that only --from holds. If -f names a folder, a whole tree is being compared, and they may be
 * meant to go. */
static jv left_out(const struct source *source, const struct source *before)
{
    bool folder = false;
    struct stat about;
    each_item (path, option("filename"))
        folder |= stat(text_of(path), &about) == 0 && S_ISDIR(about.st_mode);
    jv keys = jv_array();
    each_entry (verdict, snapshot_rows(&before->judged, "verdict")) {
        scoped jv old = snapshot_get(&before->seen, "object", verdict->key);
        scoped jv next = snapshot_get(&source->seen, "object", verdict->key);
        if (folder && same(peek(old, "source"), peek(next, "source")))
            push(&keys, jv_string(verdict->key));
    }
    return keys;
}

/* Gives the `summary` of each ConfigMap, by its key. */
static jv config_maps(const struct snapshot *tables)
{
    jv summaries = jv_object();
    each_entry (row, snapshot_rows(tables, "object")) {
        if (!starts_with(row->key, "ConfigMap/"))
            continue;
        jv summary = json_at(snapshot_text(tables, "object", row->key), "summary");
        put(&summaries, is_null(summary) ? jv_object() : summary, row->key);
    }
    return summaries;
}

/* Each step may change the forecast that the next one starts from: a write decides which pods are new, and only a node
 * whose new pod is admitted is emptied. The result is that of effects_gather with `podRefusals`, or an error. */
static jv effects_after_trials(struct source *source)
{
    scoped jv writes = try_writes(source);
    scoped jv refusals = failed(writes) ? jv_copy(writes) : try_pods(source, writes);
    scoped jv error = failed(refusals) ? jv_copy(refusals) : pods_complete(source);
    if (!failed(error))
        error = try_evictions(source);
    scoped jv effects = failed(error) ? value_take(&error) : effects_gather(source);
    if (failed(effects))
        return value_take(&effects);
    scoped jv changes = copy_at(effects, "changes");
    each_field (key, row, changes) {
        jv change = jv_copy(row);
        scoped jv live = snapshot_get(&source->seen, "live", text_of(key));
        try_writes_correct(&change, peek_field(writes, key), live);
        put(&effects, change, "changes", text_of(key));
    }
    put(&effects, value_take(&refusals), "podRefusals");
    return value_take(&effects);
}

jv answer_from(struct source *source, const struct source *before)
{
    scoped jv wanted = effects_wanted(&source->judged);
    /* This comes before the trials, whose results would not hold for the plans that it compares. */
    scoped jv edits = edits_find(source, before->seen.commits > 0 ? &before->seen : NULL, wanted);
    scoped jv error = size_of(edits) > size_of(source->deleted) && size_of(source->deleted) > 0
                          ? effects_before_deletions(source)
                          : jv_null();
    if (failed(error))
        return value_take(&error);
    garbage_collect(source);
    scoped jv input = failed(edits) ? jv_copy(edits) : effects_after_trials(source);
    if (failed(input))
        return value_take(&input);
    pods_foresee(source, &input);
    jv restarts = copy_at(input, "restarts");
    suspects_add(source, wanted, &restarts);
    put(&input, restarts, "restarts");
    put(&input, value_take(&edits), "edits");
    put(&input, value_take(&wanted), "wanted");
    put(&input, config_maps(&source->seen), "configMaps");
    put(&input, kinds_file_read_all(), "kindsFiles");
    static const char *const TABLES[] = {"family", "verdict", "desired", "outcome", "rollout", NULL};
    for (const char *const *table = TABLES; *table; table++)
        put(&input, snapshot_table(&source->judged, *table), *table);
    schedules_add(source, &input);
    put(&input, pods_by_owner(&source->seen), "podCounts");
    put(&input, jv_bool(before->judged.commits > 0), "settled");
    put(&input, left_out(source, before), "leftOut");
    put(&input, source_unchecked(source), "unchecked");
    put(&input, is_array(source->unknown) ? jv_copy(source->unknown) : jv_array(), "unknown");
    return rule_call(PLAN_RULES, "answer", input);
}
