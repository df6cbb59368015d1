/* Lets a base gain or lose the term that keeps it off its variants' nodes, with no pod restarted.
 *
 * The term is part of the pod template, so Kubernetes would count every pod as outdated. It takes three steps:
 * 1. One write changes the template, sets the strategy to OnDelete and adds an annotation, by which a restarted applier
 *    knows that it must go on.
 * 2. Once the DaemonSet controller has made the new revision, each pod whose revision differs from it only in that term
 *    gets its label. A pod that was outdated before stays outdated.
 * 3. Once the controller counts those pods as updated, the strategy goes back and the annotation is removed. */
#pragma once
#include "common/base/value.h"

/* Calls `compare` for a DaemonSet that is no driver, after giving the wanted object the strategy that it needs now. */
must_use jv compare_relabelling(const char *key, jv wanted, jv live, jv family);
void relabel_on_commit(void);
bool relabel_busy(void);
