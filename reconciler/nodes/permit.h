/* What a node's MaintenancePolicy says to the state machine. A node without a policy is always permitted. */
#pragma once
#include "reconciler/nodes/step.h"

enum permission {
    PERMITTED,
    PERMISSION_AWAITED, /* The node stays as it is, and the step says what it waits for. */
    PERMISSION_ENDED,   /* The node, which still has its driver, is to be handed back. */
};

/* For a node in a queue. It is true, and the step says why, if the policy does not let it start. */
bool waits_for_turn(struct step *step);
/* For a node that has been granted a slot. This notes its stage. */
void permit_note_start(struct step *step);
/* For a node that has reserved a slot: whether it may go on. */
bool permit_confirms(struct step *step);
/* For a node that is under way, and whose driver is yet to go. */
enum permission permit_to_go_on(struct step *step);
/* Whether the node, which waits for a job, is to give its slot to an idle one. */
bool permit_yields(const struct step *step);
