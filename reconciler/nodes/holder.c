#include "reconciler/nodes/holder.h"

#include "reconciler/nodes/annotations.h"

static bool is_past_reserving(enum state state)
{
    return under_way(state) && state != STATE_CORDON;
}

static const char *holder_under_way(jv row)
{
    const char *holder = NULL, *noted = text_at(row, "annotations", ANNOTATION_HOLDER);
    int best = -1;
    each_family (family) {
        enum state state = family_state(family, row);
        int right = 2 * is_past_reserving(state) + same_text(family->name, noted);
        if (under_way(state) && right > best) {
            holder = family->name;
            best = right;
        }
    }
    return holder;
}

/* A failed node that the user has put back in the queue is at rest, but keeps the cordon of its upgrade. */
static const char *holder_of_cordon(jv row)
{
    if (!true_at(row, "unschedulable") || !same_text(text_at(row, "annotations", ANNOTATION_CORDON), "true"))
        return NULL;
    if (*text_at(row, "annotations", ANNOTATION_HOLDER))
        return text_at(row, "annotations", ANNOTATION_HOLDER);
    each_family (family)
        if (family_state(family, row) == STATE_REQUIRED)
            return family->name;
    return NULL;
}

const char *holder_of(jv node_row)
{
    if (*text_at(node_row, "labels", REPAIR_LABEL))
        return REPAIR_HOLDER;
    const char *holder = holder_under_way(node_row);
    return holder ? holder : holder_of_cordon(node_row);
}

jv holder_phrase(const char *holder)
{
    return same_text(holder, REPAIR_HOLDER) ? jv_string("its repair") : jv_string_fmt("its %s upgrade", holder);
}

const struct family *holder_next(const struct family *family, jv node_row)
{
    each_family (other)
        if (other != family && is_past_reserving(family_state(other, node_row)))
            return other;
    return NULL;
}
