/* rigger-why says why a node, a pod or a resource is as it is, and what would fix it. It only reads. */
#include "cli/lib/screen.h"
#include "cli/lib/settings.h"
#include "cli/lib/source.h"
#include "cli/lib/survey.h"
#include "cli/why/node-devices.h"
#include "cli/why/pod.h"
#include "cli/why/subject.h"
#include "common/program/log.h"
#include "common/rules/rule.h"
#include "family/options.h"

#include <string.h>

#define RULES "cli/jq/why", "answer text"

static jv explain(void)
{
    scoped jv pod = pod_named(option_arguments());
    scoped_source source = {.wants_inventory = is_string(pod) || size_of(option("from")) > 0,
                            .pod = strchr(text_of(pod), '/') ? text_of(pod) : NULL};
    const struct snapshot *tables = NULL;
    scoped jv error = source_open(&source, true);
    if (!failed(error))
        error = source_read(&source);
    if (!failed(error))
        error = source_complete(&source, SURVEY_STAGES, &tables);
    if (failed(error))
        return value_take(&error);

    scoped jv subject =
        is_string(pod) ? pod_subject(&source, tables, text_of(pod)) : subject_find(tables, option_arguments());
    if (failed(subject))
        return value_take(&subject);
    const char *node = is_string(peek(subject, "node")) ? text_at(subject, "node") : NULL;
    scoped jv answers = jv_object();
    scoped jv input = is_string(pod) && !node
                          ? object_of("operator", jv_array())
                          : survey_run(&(struct survey){tables, node, source.live, &answers, &source.unchecked});
    if (failed(input))
        return value_take(&input);
    scoped jv finding = node ? node_devices_finding(&source, tables, node) : jv_null();
    if (failed(finding))
        return value_take(&finding);
    put(&input, value_take(&finding), "gpuFinding");
    put(&input, jv_copy(subject), "subject");
    put(&input, source_unchecked(&source), "unchecked");
    scoped jv answer = rule_call(RULES, "answer", input);
    return failed(answer) ? value_take(&answer) : screen_show(RULES, answer);
}

int main(int argc, char **argv)
{
    static const struct flag flags[] = {FROM_FLAG('f'), OUTPUT_FLAG, FAMILIES_FLAG("look at only these"), {0}};
    static const struct usage usage = {
        .name = "why",
        .declared = &family_options,
        .arguments = "node/NAME | pod/NAMESPACE/NAME | KIND/NAME",
        .about = "Says why a node or a resource is as it is, or why a pod waits for GPUs, and the command or edit\n"
                 "that fixes it.",
        .examples = "  rigger why node/gpu-17\n"
                    "  rigger why pod/research/train-0\n"
                    "  rigger why node/gpu-17 -o json\n"
                    "  rigger why node/gpu-17 --from recording.jsonl",
        .flags = flags,
        .shown = SHOWN_FLAGS,
    };
    options_parse(&usage, argc, argv);
    screen_check_options();
    int words = size_of(option_arguments());
    if (words != 1 && (words != 2 || strchr(text_of(peek_item(option_arguments(), 0)), '/')))
        die(EXIT_USAGE, "name one node, pod or resource, as in: rigger why node/NAME");
    settings_use_all_families();
    scoped jv error = explain();
    if (failed(error))
        log_error(error);
    return failed(error) ? EXIT_REFUSED : EXIT_DONE;
}
