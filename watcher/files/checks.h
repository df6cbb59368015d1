/* Runs a family's own checks on a resource from a file. They stand in for the CEL rules of its CRD, which only the API
 * server can run. They are in watcher/kinds/FAMILY.jq, and a family need not have that file. */
#pragma once
#include "watcher/family.h"

/* Returns the first fault as {field, pointer, cause}, or null. */
must_use jv checks_first_fault(const struct watch_spec *watch, jv object);
/* Returns a {field, pointer} for each field of which a later stage may need the line. */
must_use jv checks_located(const struct watch_spec *watch, jv object);
