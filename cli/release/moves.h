/* Asks rigger's own rules what they are holding back from the nodes.
 *
 * It runs the stages `watch`, `validate`, `render` and maybe `upgrade` once, as `rigger why` does, so it needs no
 * running operator. */
#pragma once
#include "common/base/value.h"

/* Gives {nodes, specs, held}, or an error. The keys of `nodes` name those that wait to change or lose their driver.
 * `specs` has the pod spec that each DaemonSet is rendered with, by its key. `held` is the result of rollouts_held.
 * `namespace_name` is the operator's namespace.
 *
 * The resources count as not paused, because upstream's operator would carry out the edits that a pause holds back. */
must_use jv moves_pending(const char *namespace_name);
