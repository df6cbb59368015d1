/* rigger-fleet shows the state of the cluster's accelerators on one screen. It only reads. */
#include "cli/fleet/gpus.h"
#include "cli/fleet/saved.h"
#include "cli/lib/inventory.h"
#include "cli/lib/screen.h"
#include "cli/lib/settings.h"
#include "cli/lib/source.h"
#include "cli/lib/survey.h"
#include "common/base/loop.h"
#include "common/program/log.h"
#include "common/rules/rule.h"
#include "family/options.h"

#include <math.h>

#define REDRAW_SECONDS 1.0
/* Events and rigger's own Lease are not watched. Under --watch they are read again after this time. */
#define REREAD_SECONDS 15.0

/* This is what the survey has read from the cluster by itself, and what it could not read. */
static struct {
    jv answers, unchecked;
    double expire_at;
} asked;

static jv answer_from(struct source *source)
{
    if (steady_now() >= asked.expire_at) {
        value_replace(&asked.answers, jv_object());
        value_replace(&asked.unchecked, jv_array());
        asked.expire_at = steady_now() + REREAD_SECONDS;
    }
    const struct snapshot *tables = NULL;
    scoped jv error = source_complete(source, SURVEY_STAGES, &tables);
    if (failed(error))
        return value_take(&error);
    scoped jv input = survey_run(&(struct survey){tables, NULL, source->live, &asked.answers, &asked.unchecked});
    if (failed(input))
        return value_take(&input);
    put(&input, jv_number((double)snapshot_rows(tables, "node")->count), "nodes");
    put(&input, jv_array_concat(source_unchecked(source), jv_copy(asked.unchecked)), "unchecked");
    const struct snapshot *rows = NULL;
    error = source_inventory(source, &rows);
    if (!failed(error))
        error = gpus_add(&input, rows, tables);
    return failed(error) ? value_take(&error) : rule_call(FLEET_RULES, "answer", input);
}

/* A snapshot has the nodes and their use, but nothing from which to judge the operands. */
static jv show_saved(const struct snapshot *rows)
{
    scoped jv input = object_of("saved", jv_true(), "resources", jv_array(), "groups", jv_array(), "operator",
                                jv_array(), "nodes", jv_number((double)snapshot_rows(rows, "node")->count), "unchecked",
                                JV_ARRAY(jv_string("the operands, and the faults that nodes' conditions report: a "
                                                   "snapshot has neither")));
    scoped jv error = gpus_add(&input, rows, rows);
    scoped jv answer = failed(error) ? value_take(&error) : rule_call(FLEET_RULES, "answer", input);
    return failed(answer) ? value_take(&answer) : screen_show(FLEET_RULES, answer);
}

/* Shows the fleet, unless it looks as it did the last time. */
static jv show(struct source *source, jv *last)
{
    scoped jv answer = answer_from(source);
    if (failed(answer))
        return value_take(&answer);
    if (same(answer, *last))
        return jv_null();
    value_replace(last, jv_copy(answer));
    return screen_show(FLEET_RULES, answer);
}

/* In a large cluster the watcher commits before its first lists are whole. Released recordings tell that from a failure
 * only by the first word of `waiting`, so that word is part of the bus's format. */
static bool is_listing(const struct snapshot *seen)
{
    scoped jv families = snapshot_table(seen, "family");
    each_field (name, family, families) {
        if (starts_with(text_at(family, "waiting"), "listing "))
            return true;
    }
    return inventory_is_listing(seen);
}

/* A large fleet is drawn less often, so that drawing takes a third of the time at most. */
static jv follow(struct source *source, jv *last)
{
    size_t shown = 0;
    double next = 0;
    screen_redraw();
    for (bool open = true; open;) {
        bool behind = source->seen.commits > shown;
        bool rereads = source->live && shown > 0 && !is_null(*last);
        double due = behind ? next : fmax(next, asked.expire_at);
        scoped jv more =
            pipeline_read(source->input, &source->seen, behind || rereads ? fmax(0, due - steady_now()) : -1);
        if (failed(more))
            return value_take(&more);
        open = is_true(more);
        double start = steady_now();
        bool is_stale = source->seen.commits > shown || (rereads && start >= asked.expire_at);
        if (!is_stale || (open && start < next))
            continue;
        shown = source->seen.commits;
        scoped jv error = open && is_listing(&source->seen) ? jv_null() : show(source, last);
        if (failed(error))
            return value_take(&error);
        next = steady_now() + fmax(REDRAW_SECONDS, 2 * (steady_now() - start));
    }
    return source->live || shown == 0 ? fail("nothing more can be read") : jv_null();
}

static jv run(void)
{
    scoped_source source = {.wants_inventory = true};
    scoped jv last = jv_null();
    scoped jv is_saved = saved_read(&source.seen, option("from"));
    if (failed(is_saved) || is_true(is_saved))
        return failed(is_saved) ? value_take(&is_saved) : show_saved(&source.seen);
    scoped jv error = source_open(&source, !option_on("watch"));
    if (failed(error))
        return value_take(&error);
    if (option_on("watch"))
        return follow(&source, &last);
    if (source.live) {
        survey_prepare();
        rule_prepare(FLEET_RULES);
    }
    error = source_read(&source);
    return failed(error) ? value_take(&error) : show(&source, &last);
}

int main(int argc, char **argv)
{
    static const struct flag flags[] = {
        {"watch", 'w', FLAG_SWITCH, NULL, NULL, "keep the screen up to date"},
        MAP_FLAGS,
        {"from", 'f', FLAG_LIST, "FILE", NULL, "not the cluster, but a recording, a snapshot or manifests; - is stdin"},
        OUTPUT_FLAG,
        FAMILIES_FLAG("look at only these"),
        {0}};
    static const struct usage usage = {
        .name = "fleet",
        .declared = &family_options,
        .about = "Counts the GPUs by model, health and namespace. Shows each pool with its system, version, ready\n"
                 "count and upgrade, and then what needs attention.",
        .examples = "  rigger fleet --watch\n"
                    "  rigger fleet --map --group-by topology.kubernetes.io/zone\n"
                    "  rigger fleet -o json | jq '.attention[].nodes[]'\n"
                    "  rigger fleet --from recording.jsonl",
        .flags = flags,
        .shown = SHOWN_FLAGS,
    };
    options_parse(&usage, argc, argv);
    screen_check_options();
    gpus_check_options();
    settings_use_all_families();
    scoped jv error = run();
    if (failed(error))
        log_error(error);
    return failed(error) ? EXIT_REFUSED : EXIT_DONE;
}
