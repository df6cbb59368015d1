/* libFuzzer target: any JSON as {spec, now, history}, which are a MaintenancePolicy's spec, a Unix time and a node's
 * annotation of its repairs. A spec has faults that name their fields, or else its numbers can be used and its windows
 * open and close when they say that they will. */
#include "common/format/json.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/policy/spec.h"
#include "reconciler/policy/windows.h"
#include "reconciler/repair/ladder.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

enum { WEEK = 7 * 86400, NODES = 1000, MOST_WINDOWS = 4 };

static bool is_duration(double seconds)
{
    return isfinite(seconds) && seconds >= 0;
}

static void check_numbers(const struct policy_spec *spec)
{
    for (int i = 0; i < spec->stage_count; i++) {
        const struct stage_spec *stage = &spec->stages[i];
        require(is_duration(stage->soak) && spec_stage_named(spec, stage->name) == i);
        require(is_array(stage->selector) != (amount_of(stage->nodes, NODES) > 0));
        require(!stage->nodes.in_percent || amount_of(stage->nodes, NODES) <= NODES);
    }
    require(is_duration(spec->repair.quiet_for) && is_duration(spec->repair.test_timeout));
}

static void check_windows(jv windows, double now)
{
    struct opening opening = windows_at(windows, now);
    require(opening.until > now && (!opening.open || opening.since <= now));
    require(windows_at(windows, opening.until - 1).open == opening.open);
    if (opening.endless)
        return;
    /* Two starts are a week apart on the clock, which may have been put back, or have skipped a whole day. */
    require(opening.open || opening.until <= now + 2 * WEEK + 86400);
    require(windows_at(windows, opening.until).open != opening.open);
    require(opening.next >= opening.until && windows_at(windows, opening.next).open);
}

static void check_history(jv written, double now)
{
    scoped jv node = object_of("annotations", object_of(REPAIR_HISTORY, json_text(written)));
    scoped jv history = history_of(node);
    put(&node, json_text(history), "annotations", REPAIR_HISTORY);
    scoped jv again = history_of(node);
    require(size_of(again) == size_of(history));
    require(history_next_rung(history, now) >= RUNG_RESTART && history_next_rung(history, now) <= RUNG_HOLD);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    scoped jv input = json_value((struct span){(const char *)data, size});
    if (!is_object(input) || size_of(peek(input, "spec", "windows")) > MOST_WINDOWS)
        return -1;
    double now = floor(fmin(fmax(number_at(input, "now"), 1e9), 4e9));
    struct policy_spec spec;
    spec_read(&spec, peek(input, "spec"));
    each_item (fault, spec.faults)
        require(starts_with(text_at(fault, "field"), "spec.") && *text_at(fault, "cause") && *text_at(fault, "fix"));
    if (!size_of(spec.faults))
        check_numbers(&spec);
    if (!size_of(spec.faults) && size_of(spec.windows))
        check_windows(spec.windows, now);
    spec_free(&spec);
    check_history(peek(input, "history"), now);
    return 0;
}
