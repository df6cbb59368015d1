/* The state machine of a node's maintenance. Every change of an upgrade's state is in machine.c, and
 * docs/reference/upgrade-states.md has its diagram. */
#pragma once
#include "reconciler/nodes/step.h"

/* Runs the states of a node that has a rollout until one of them must wait. */
void machine_run(struct step *step);
/* Runs only the states that empty a node. It has done so when the step is in STATE_RESTART, and cannot
 * in STATE_FAILED. */
void machine_empty(struct step *step);
/* Ends the maintenance of a node to which upgrades do not apply, or no longer do. */
void machine_stand_down(struct step *step);
