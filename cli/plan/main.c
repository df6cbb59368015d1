/* rigger-plan shows what would change if files were applied, or if rigger ran now. It only reads. */
#include "cli/lib/screen.h"
#include "cli/lib/settings.h"
#include "cli/plan/answer.h"
#include "cli/plan/deletions.h"
#include "cli/plan/gate.h"
#include "cli/plan/redacted.h"
#include "cli/plan/rules.h"
#include "cli/plan/unknown.h"
#include "cli/plan/world.h"
#include "common/program/log.h"
#include "common/rules/rule.h"
#include "family/options.h"

/* Reads the state after the change, and runs it through the stages. Returns null or an error. */
static jv judge(struct proposal *proposal, struct source *source, struct source *before)
{
    scoped jv error = proposal_open(proposal, source, before);
    if (!failed(error))
        error = source_read(source);
    if (!failed(error))
        error = redacted_prepare(source, before);
    if (!failed(error))
        error = deletions_apply(proposal, source, before);
    if (failed(error))
        return value_take(&error);
    world_add_pods(before, &source->seen);
    error = source_judge(source, PLAN_STAGES);
    if (failed(error))
        return value_take(&error);
    redacted_drop_idle_changes(source);
    return jv_null();
}

/* This and show_plan return the exit status as a number, or an error. */
static jv show_images(const struct proposal *proposal, const struct source *source)
{
    scoped jv input = object_of("desired", snapshot_table(&source->judged, "desired"), "verdict",
                                snapshot_table(&source->judged, "verdict"));
    scoped jv gaps = unknown_images(proposal, source);
    scoped jv answer = failed(gaps) ? jv_copy(gaps) : rule_call(PLAN_RULES, "images", input);
    if (failed(answer))
        return value_take(&answer);
    put(&answer, jv_array_concat(copy_at(answer, "incomplete"), value_take(&gaps)), "incomplete");
    scoped jv error = screen_show(PLAN_OUTPUT, answer);
    if (failed(error))
        return value_take(&error);
    each_item (gap, peek(answer, "incomplete"))
        log_line("the list is incomplete: %s", text_of(gap));
    return jv_number(size_of(peek(answer, "incomplete")) == 0 ? EXIT_DONE : EXIT_REFUSED);
}

static jv show_plan(const struct proposal *proposal, struct source *source, const struct source *before)
{
    scoped jv error = unknown_find(proposal, source, before);
    scoped jv answer = failed(error) ? value_take(&error) : answer_from(source, before);
    error = failed(answer) ? jv_copy(answer) : screen_show(PLAN_OUTPUT, answer);
    return failed(error) ? value_take(&error) : jv_number(gate_status(answer));
}

static int plan(void)
{
    scoped_proposal proposal = {0};
    scoped_source source = {0};
    scoped_source before = {0};
    scoped jv result = judge(&proposal, &source, &before);
    if (!failed(result))
        result = option_on("images") ? show_images(&proposal, &source) : show_plan(&proposal, &source, &before);
    if (!failed(result))
        return (int)number_of(result);
    log_error(result);
    return gate_is_asked() && (source.unlistable || before.unlistable) ? EXIT_CANNOT_KNOW : EXIT_REFUSED;
}

int main(int argc, char **argv)
{
    static const struct flag flags[] = {
        {"filename", 'f', FLAG_LIST, "FILE", NULL, "manifests to apply: a file, a folder, or - for stdin"},
        {"recursive", 'R', FLAG_SWITCH, NULL, NULL, "also read the subfolders of -f and --from"},
        {"kustomize", 'k', FLAG_LIST, "FOLDER", NULL, "a kustomize folder to apply; runs your kubectl"},
        {"values", 0, FLAG_LIST, "FILE", NULL, "Helm values to upgrade the release with; runs your helm"},
        {"chart", 0, FLAG_TEXT, "CHART", NULL, "the chart for --values, instead of the one installed with rigger"},
        {"release", 0, FLAG_TEXT, "NAME", NULL, "the Helm release, instead of the operator's"},
        {"helm-arg", 0, FLAG_LIST, "WORD", NULL, "one more argument for helm, as in --helm-arg=--set=KEY=VALUE"},
        {"prune", 0, FLAG_SWITCH, NULL, NULL, "the files are the whole set, so what they lack is deleted"},
        {"delete", 0, FLAG_LIST, "KIND/NAME", NULL, "a resource, ConfigMap or Secret to delete"},
        {"from", 0, FLAG_LIST, "FILE", NULL, "not the cluster, but a snapshot, manifests or a recording; - is stdin"},
        {"from-values", 0, FLAG_LIST, "FILE", NULL, "the Helm values before the change, as on the base branch"},
        {"from-chart", 0, FLAG_TEXT, "CHART", NULL, "the chart for --from-values, instead of that of --chart"},
        {"offline", 0, FLAG_SWITCH, NULL, NULL, "use no cluster: the files are all there is"},
        {"exit-code", 0, FLAG_SWITCH, NULL, NULL, "exit with 1 if anything would change"},
        {"fail-on", 0, FLAG_LIST, "A,B", NULL,
         "exit with 1 on a driver-restart, eviction or repair, and with 3 if that cannot be known"},
        {"images", 0, FLAG_SWITCH, NULL, NULL, "list every image that would be used, and nothing else"},
        {"output", 'o', FLAG_TEXT, "FORMAT", NULL, "text, json, or markdown for a pull request's comment"},
        FAMILIES_FLAG("instead of the operator's"),
        {0},
    };
    static const struct usage usage = {
        .name = "plan",
        .declared = &family_options,
        .about = "Shows what would change if the files were applied, or with no files if rigger ran now: which nodes\n"
                 "would restart their driver and why, which pods are in the way, and each object's difference.",
        .examples = "  rigger plan -f driver.yaml\n"
                    "  rigger plan --values values.yaml\n"
                    "  rigger plan --from fleet.yaml --from-values main/values.yaml --values values.yaml -o markdown\n"
                    "  rigger plan --from fleet.yaml --from main/ -f branch/ --prune --fail-on driver-restart\n"
                    "  rigger plan --images",
        .flags = flags,
        .shown = SHOWN_FLAGS,
    };
    options_parse(&usage, argc, argv);
    screen_offer_markdown();
    screen_check_options();
    gate_check_usage();
    proposal_check_usage();
    return plan();
}
