/* Reads a Pod's status into the fields of its row that say whether it is ready, and if not, which container is the
 * cause and whether that has crashed or only ended with its node. docs/dev/bus.md defines the fields. */
#pragma once
#include "common/base/value.h"

/* Returns an object with those fields. The caller leaves out the ones that are false, zero or empty. */
must_use jv pod_status_fields(jv spec, jv status);
/* Whether no container of the pod still waits for its image. */
bool pod_has_images(jv spec, jv status);
