#include "reconciler/upgrade/cordon.h"

#include "reconciler/upgrade/settings.h"

bool cordon_is_ours(const struct draft *draft)
{
    return same_text(draft_note(draft, NOTE_CORDON), "true") && !*draft_note(draft, settings.was_cordoned);
}

/* A node that is under way without our note was started by a predecessor. */
void cordon_review(struct draft *draft)
{
    if (under_way(draft->state) && !*draft_note(draft, NOTE_CORDON))
        draft_set(draft, NOTE_CORDON, *draft_note(draft, settings.was_cordoned) ? "false" : "true");
    if (draft->cordoned)
        return;
    if (*draft_note(draft, NOTE_CORDON))
        draft_set(draft, NOTE_CORDON, "false");
    draft_set(draft, settings.was_cordoned, NULL);
    draft_set(draft, NOTE_CLEARED, NULL);
}

void cordon_note_foreign(struct draft *draft)
{
    if (draft->cordoned && !cordon_is_ours(draft))
        draft_set(draft, settings.was_cordoned, "true");
}

void cordon_take(struct draft *draft)
{
    cordon_note_foreign(draft);
    if (!draft->cordoned)
        draft_set(draft, NOTE_CORDON, "true");
    draft->cordoned = true;
}

void cordon_lift(struct draft *draft)
{
    if (cordon_is_ours(draft))
        draft->cordoned = false;
    draft_set(draft, NOTE_CORDON, NULL);
    draft_set(draft, NOTE_CLEARED, NULL);
}
