/* Applies overlays, which are users' patches to rendered objects, from ConfigMaps with the label rigger/overlay.
 * docs/guides/overlays.md describes them.
 *
 * An overlay that is broken makes the parts that it selects fail, so their objects stay as they are. It never lets an
 * object fall back to its unpatched form, which could restart a driver. */
#pragma once
#include "common/base/value.h"

/* Reads the changed `object` rows. Returns true if any overlay has changed. */
bool overlays_update(void);
must_use jv overlays_version(void); /* a text that changes whenever an overlay does */
jv overlay_warnings(void);          /* a fault for each overlay whose selector cannot be read; the array is lent */
bool overlays_name_nodes(void);     /* whether any overlay is for some nodes only */
/* The overlays that may be a cause for a variant of the DaemonSet, in the order of their names. Each has `name`, and
 * perhaps a `fault`. It has the labels of its `nodes`, unless its selector cannot be read. */
must_use jv overlays_for_nodes(jv context, jv daemonset);
/* A fault that names one of those overlays. The cause is an error or a string. */
must_use jv overlay_fault(jv overlay, jv error);
/* Patches the part's objects, and lists in the part the overlays that changed any. Of the overlays for some nodes, only
 * those apply whose names are in `chosen`. Returns null, or the fault of an overlay that failed. */
must_use jv overlays_apply(jv context, jv *part, jv chosen);
