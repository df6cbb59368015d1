/* Finds the pod that `why` is asked about, and explains it as far as the pod itself goes. */
#pragma once
#include "cli/lib/source.h"

/* Returns NAMESPACE/NAME or NAME if the words name a pod, as pod/NAMESPACE/NAME, pod/NAME or `pod NAME` do, or null. */
must_use jv pod_named(jv words);
/* Returns a subject as subject_find does, or an error that suggests what was meant.
 *
 * An operand's pod only stands for its node. Any other has `pod`, which is the result of cli/jq/why-pod.jq, and stands
 * for its node as well while it has one and has not finished. */
must_use jv pod_subject(struct source *source, const struct snapshot *tables, const char *name);
