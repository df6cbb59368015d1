/* The hash of what a workload's pod template means. Two templates with one hash make the same pods.
 *
 * The applier stores it on each workload. The planner compares it with that of a rendered DaemonSet, to tell a new
 * driver from the one that is in the cluster. It is stored in clusters, so it must never change. */
#pragma once
#include "common/base/value.h"

#define TEMPLATE_ANNOTATION "rigger/template"

/* `family` is the family's row. If rigger places the DaemonSet, its node selector and tolerations do not count. */
must_use jv template_hash(jv template, bool placed, jv family);
/* The part of a template whose change restarts pods. */
must_use jv compared_template(jv template, bool placed);
/* The template with the family's sticky labels as `source` has them, or lacks them. Those are labels such as the
 * chart's version, whose change alone must not restart a pod. */
must_use jv with_sticky_labels_of(jv template, jv source, jv family);
