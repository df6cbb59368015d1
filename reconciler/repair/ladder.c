#include "reconciler/repair/ladder.h"

#include "common/format/json.h"
#include "common/format/placement.h"
#include "reconciler/nodes/annotations.h"

enum { DAY = 86400, ENTRIES_KEPT = 6 };

static const char *const NAMES[] = {"", "Restart", "Reboot", "Hold"};

const char *rung_name(enum rung rung)
{
    return NAMES[rung];
}

enum rung rung_named(const char *name)
{
    enum rung rung = RUNG_HOLD;
    while (rung && !same_text(name, NAMES[rung]))
        rung--;
    return rung;
}

enum rung rung_allowed(const struct repair_spec *spec, enum rung least)
{
    if (least <= RUNG_RESTART && spec->may_restart)
        return RUNG_RESTART;
    return least <= RUNG_REBOOT && spec->may_reboot ? RUNG_REBOOT : RUNG_HOLD;
}

static jv entries_in(jv annotations)
{
    scoped jv noted = annotation_value(annotations, REPAIR_HISTORY);
    jv history = jv_array();
    each_item (entry, noted)
        if (is_string(peek(entry, "action")) && number_at(entry, "time") > 0 && number_at(entry, "time") < UINT32_MAX)
            push(&history,
                 object_of("action", jv_string_fmt("%.16s", text_at(entry, "action")), "time", copy_at(entry, "time"),
                           "signal", jv_string_fmt("%.63s", text_at(entry, "signal"))));
    return jv_array_slice(history, size_of(history) > ENTRIES_KEPT ? -ENTRIES_KEPT : 0, size_of(history));
}

jv history_of(jv node_row)
{
    return entries_in(peek(node_row, "annotations"));
}

void history_add(struct step *step, const char *action, const char *signal)
{
    scoped jv history = entries_in(step->annotations);
    push(&history, object_of("action", jv_string(action), "time", jv_number(step->now), "signal", jv_string(signal)));
    put(&step->annotations, json_text(history), REPAIR_HISTORY);
}

jv history_recent(jv history, double now)
{
    jv last = peek_item(history, size_of(history) - 1);
    return is_object(last) && now < number_at(last, "time") + DAY ? last : jv_null();
}

enum rung history_next_rung(jv history, double now)
{
    enum rung next = RUNG_RESTART;
    each_item (entry, history) {
        enum rung had = rung_named(text_at(entry, "action"));
        if (same_text(text_at(entry, "action"), DISMISSED))
            next = RUNG_RESTART;
        else if (now < number_at(entry, "time") + DAY && had >= next)
            next = had == RUNG_HOLD ? RUNG_HOLD : had + 1;
    }
    return next;
}

/* Only a condition knows when it began. Any other signal begins anew with each restart of rigger. */
bool history_dismisses(jv history, jv signal, double now)
{
    jv last = peek_item(history, size_of(history) - 1);
    if (!same_text(text_at(last, "action"), DISMISSED))
        return false;
    return number_at(signal, "since") <= number_at(last, "time") ||
           (!same_text(text_at(signal, "kind"), "condition") && same(peek(signal, "name"), peek(last, "signal")) &&
            is_object(history_recent(history, now)));
}
