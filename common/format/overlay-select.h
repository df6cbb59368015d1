/* Reads the YAML in an overlay's ConfigMap. The renderer needs all of it, and the watcher the labels that `select`
 * names under `nodes`, as classes must tell those nodes apart. */
#pragma once
#include "common/base/value.h"

#define OVERLAY_LABEL "rigger/overlay"

/* The one mapping that this field of the ConfigMap's data holds, or an error. */
must_use jv overlay_mapping(jv data, const char *field);
/* The field `select`, or an error. Its `nodes` is not checked. */
must_use jv overlay_select(jv data);
/* The labels that a `select` names under `nodes`. It is null if there is no such key, and an error if they are wrong.
 */
must_use jv overlay_nodes(jv select);
