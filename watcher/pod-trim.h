/* Parses only those parts of a Pod that its row is made from, which are about a tenth of its text. */
#pragma once
#include "watcher/object-text.h"

#define MIRROR_ANNOTATION "kubernetes.io/config.mirror"

/* Returns the Pod without the other parts. `variables` are the names of the environment variables to keep. */
must_use jv pod_parse_trimmed(const struct scanned *pod, jv variables);
