/* Reboots a node once its new driver has been loaded, if the resource asks for that.
 *
 * One annotation says that a reboot is owed, and another has the boot ID that it is to end. The reboot is over when the
 * node has another boot ID, so a restart of rigger neither skips a reboot nor repeats one. */
#pragma once
#include "reconciler/nodes/step.h"

/* Notes that the driver is being switched, so that a reboot follows if one is wanted. */
void reboot_owe(struct step *step);
/* Whether a reboot is owed, and has not ended. */
bool reboot_is_pending(const struct node_view *view);
/* Whether the node has been told to reboot, and its upgrade has neither failed nor ended since. */
bool reboot_has_begun(const struct node_view *view);
/* Takes a pending reboot one step further, and says what it waits for. */
void reboot_advance(struct step *step);
