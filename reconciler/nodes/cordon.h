/* Keeps track of whose cordon a node has. rigger lifts only a cordon that an upgrade has set, never an administrator's.
 *
 * The answer is stored in annotations, which are written in the same patch as the cordon. */
#pragma once
#include "reconciler/nodes/step.h"

/* Lends the taint that the family uses in place of spec.unschedulable, or gives null. */
jv cordon_taint(const struct family *family);
/* Whether the node has the family's kind of cordon. */
bool cordon_shows(const struct family *family, jv node_row);
/* Whether the node has the family's taint from an upgrade that another operator began and kept no state of. */
bool cordon_is_inherited(const struct node_view *view);
bool cordon_is_ours(const struct step *step);
/* Brings the annotations into line with what others have done to the cordon since they were written. */
void cordon_review(struct step *step);
/* Records a cordon that someone else has set, so that it outlasts the upgrade. */
void cordon_note_foreign(struct step *step);
void cordon_take(struct step *step);
/* Uncordons the node if the cordon is ours, and forgets that the node was emptied. */
void cordon_lift(struct step *step);
