/* Carries a rung out on a node that is empty, and proves the node afterwards. Nothing here changes the node's state.
 *
 * Each function keeps what it must remember in the repair's notes, and says in the step what it waits for. */
#pragma once
#include "reconciler/repair/repair-view.h"

/* A repair at work on one node, in one commit. */
struct repair {
    const struct repair_view *view;
    struct step step;
    jv notes;
};

enum result { RESULT_AWAITED, RESULT_DONE, RESULT_FAILED };

/* Deletes the pods of the node's driver and device plugin, each once, and waits for the new driver. */
enum result rung_restart(struct repair *repair);
enum result rung_reboot(struct repair *repair);
/* Whether the node, its driver and its device plugin are up and validated. After a rung, the validator must
 * run anew. */
bool repair_is_up(struct repair *repair);
/* Whether it is up, and its devices are whole as well. */
bool repair_is_proven(struct repair *repair);
/* After a rung, whether the monitor of the signal that began the repair is down. That does not say that it
 * has cleared. */
bool repair_waits_for_monitor(struct repair *repair);
/* Runs the policy's test on the node's devices. */
enum result repair_test(struct repair *repair);
/* Keeps the pod of a test that has failed, for its log. */
void repair_keep_test(struct repair *repair);
