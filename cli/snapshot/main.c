/* rigger-snapshot prints a small file that stands for the cluster in `rigger plan --from`. It only reads.
 *
 * The file is meant to be committed, so it holds no Secret's value and no password, and leaves out all that changes
 * while the fleet does not. It is whole or it is not written, because a gate will trust it. */
#include "cli/lib/saved-fleet.h"
#include "cli/lib/settings.h"
#include "cli/lib/source.h"
#include "cli/snapshot/nodes.h"
#include "common/format/redact.h"
#include "common/format/yaml.h"
#include "common/program/log.h"
#include "common/rules/rule.h"
#include "family/options.h"

#include <stdio.h>

#define SNAPSHOT_RULES "cli/jq/snapshot", "kept_objects gaps"
#define SNAPSHOT_STAGES "validate|render|apply --dry-run|upgrade --forecast"

static const char HEADING[] =
    "# The fleet as `rigger snapshot` saw it, for `rigger plan --from`. Do not edit or apply it.\n";

/* Returns the rows of the objects that rigger did not make. */
static jv rows_of_others(const struct snapshot *seen)
{
    jv rows = jv_object();
    each_entry (row, snapshot_rows(seen, "object")) {
        if (!snapshot_text(seen, "live", row->key).at)
            put(&rows, snapshot_get(seen, "object", row->key), row->key);
    }
    return rows;
}

static jv operator_of(const struct source *source)
{
    jv settings = settings_of_rows(&source->seen);
    if (failed(settings))
        return settings;
    static const char *const CARRIED[] = {"release", "unreadable", "ownFamilies", NULL};
    for (const char *const *field = CARRIED; *field; field++) {
        jv value = peek(settings_current(), *field);
        if (is_true(value) || size_of(value) > 0)
            put(&settings, jv_copy(value), *field);
    }
    return settings;
}

static jv add_objects(jv *document, const struct source *source)
{
    scoped jv input = object_of("rows", rows_of_others(&source->seen), "families",
                                snapshot_table(&source->seen, "family"), "claims", nodes_claims_of_pods(*document));
    put(&input, is_array(source->unchecked) ? jv_copy(source->unchecked) : jv_array(), "unchecked");
    scoped jv gaps = rule_call_all(SNAPSHOT_RULES, "gaps", input);
    if (failed(gaps) || size_of(gaps) > 0)
        return failed(gaps) ? value_take(&gaps) : fail("no snapshot, as it would lack %s", text_of(peek_item(gaps, 0)));
    scoped jv objects = rule_call(SNAPSHOT_RULES, "kept_objects", input);
    scoped jv settings = failed(objects) ? jv_copy(objects) : operator_of(source);
    if (failed(settings))
        return value_take(&settings);
    put(document, value_take(&objects), "objects");
    put(document, value_take(&settings), "operator");
    if (size_of(source->blind) > 0)
        put(document, jv_copy(source->blind), "unlisted");
    return jv_null();
}

static jv print(jv document)
{
    scoped jv passwords = jv_null();
    redact_learn(&passwords, document);
    scoped jv redacted = redact_value(document, REDACT_FOR_REPLAY, passwords);
    scoped_buffer text = {0};
    buffer_add_text(&text, HEADING);
    yaml_write(&text, redacted);
    bool written = fwrite(text.bytes, text.length, 1, stdout) == 1 && fflush(stdout) == 0;
    return written ? jv_null() : fail("cannot write to stdout");
}

/* A snapshot has no policy's status, and so must call every driver outdated that differs from its spec. That includes
 * the proven drivers which a policy keeps after a failure, so the stages do not get to see the policies. */
static jv judge_without_policies(struct source *source)
{
    scoped jv policies = jv_object();
    each_entry (row, snapshot_rows(&source->seen, "object")) {
        if (starts_with(row->key, "MaintenancePolicy/"))
            put(&policies, snapshot_get(&source->seen, "object", row->key), row->key);
    }
    each_field (key, row, policies)
        snapshot_put(&source->seen, "object", text_of(key), jv_null());
    jv error = source_judge(source, SNAPSHOT_STAGES);
    each_field (key, row, policies)
        snapshot_put(&source->seen, "object", text_of(key), row);
    return error;
}

static jv take_snapshot(void)
{
    scoped_source source = {.wants_inventory = true};
    const struct snapshot *inventory = NULL;
    scoped jv document = saved_fleet_new();
    scoped jv arguments = JV_ARRAY(jv_string("--once"), jv_string("--workloads"));
    scoped jv error = source_open_cluster(&source, arguments);
    if (!failed(error))
        error = source_read(&source);
    if (!failed(error))
        error = judge_without_policies(&source);
    if (!failed(error))
        error = source_inventory(&source, &inventory);
    if (!failed(error))
        error = nodes_add_with_pods(&document, &source);
    if (!failed(error))
        error = add_objects(&document, &source);
    return failed(error) ? value_take(&error) : print(document);
}

int main(int argc, char **argv)
{
    static const struct flag flags[] = {FAMILIES_FLAG("instead of the operator's"), {0}};
    static const struct usage usage = {
        .name = "snapshot",
        .declared = &family_options,
        .about = "Prints the nodes that have accelerators, the pods that use them, your resources and the operator's\n"
                 "settings, with no secret. Commit the file, and `rigger plan --from` needs no cluster.",
        .examples = "  rigger snapshot >fleet.yaml\n"
                    "  rigger plan --from fleet.yaml --values values.yaml",
        .flags = flags,
        .shown = SHOWN_FLAGS,
    };
    options_parse(&usage, argc, argv);
    scoped jv error = take_snapshot();
    if (failed(error))
        log_error(error);
    return failed(error) ? EXIT_REFUSED : EXIT_DONE;
}
