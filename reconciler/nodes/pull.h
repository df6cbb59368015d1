/* Pulls the images of a node's next driver while the old one still runs. A version that does not exist then costs no
 * job, and the node is out of service for less time. */
#pragma once
#include "reconciler/nodes/step.h"

/* Whether the node's policy wants images on it that it is not known to have. */
bool pull_is_due(const struct node_view *view);
/* It is true, and the step says why, until they are there. */
bool waits_for_images(struct step *step);
/* Why they do not come, as a phrase, or null. */
must_use jv pull_trouble(const struct node_view *view);
/* For a node that is reserving a slot. This has the planner woken if its pull should never end. */
void pull_note_start(struct step *step);
