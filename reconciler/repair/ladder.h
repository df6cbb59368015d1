/* The rungs of a repair, and the node's memory of those that it has had.
 *
 * A signal names the mildest rung that can help. A fault that returns within a day takes the rung after the last one,
 * so no node is restarted or rebooted in a loop. The memory is an annotation, which outlasts the repair. */
#pragma once
#include "reconciler/nodes/step.h"
#include "reconciler/policy/spec.h"

enum rung { RUNG_NONE, RUNG_RESTART, RUNG_REBOOT, RUNG_HOLD };

/* A history has these two beside the rungs. */
#define RECOVERED "Recovered" /* The node was emptied, and needed nothing more. */
#define DISMISSED "Dismissed" /* A person has uncordoned it. */

const char *rung_name(enum rung rung);
/* It is RUNG_NONE for any other word. */
enum rung rung_named(const char *name);
/* The first rung from this one on that the policy allows. It always allows a hold. */
enum rung rung_allowed(const struct repair_spec *spec, enum rung least);

/* The node's last repairs as {action, time, signal}, the oldest first. */
must_use jv history_of(jv node_row);
void history_add(struct step *step, const char *action, const char *signal);
/* Lends the last entry if it is less than a day old, or gives null. */
jv history_recent(jv history, double now);
/* The mildest rung that the node has not had in vain. */
enum rung history_next_rung(jv history, double now);
/* Whether a person has put the node back into service in spite of this very signal. */
bool history_dismisses(jv history, jv signal, double now);
