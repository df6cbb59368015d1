/* Whose a node's cordon is. Only one that an upgrade set is ever lifted. */
#pragma once
#include "reconciler/upgrade/draft.h"

bool cordon_is_ours(const struct draft *draft);
/* Brings the notes into line with what was done to the node since they were written. */
void cordon_review(struct draft *draft);
/* Notes a cordon that someone else has set, so that it outlasts the upgrade. */
void cordon_note_foreign(struct draft *draft);
void cordon_take(struct draft *draft);
void cordon_lift(struct draft *draft);
