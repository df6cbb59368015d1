/* Reads as much of DRA's CEL selectors as can be read without evaluating CEL.
 *
 * That is a chain of `&&` whose terms compare the driver or an attribute with a constant, as in the DeviceClasses that
 * drivers ship. Any other term is set aside, so the result may match more devices than the selector does, and never
 * fewer. */
#pragma once
#include "common/base/value.h"

/* Returns {terms, unread} for an array of expressions. `unread` has those that were not read in full. */
must_use jv device_selector_parse(jv expressions);
/* `device` is as cli/lib/inventory.h describes. */
bool device_selector_matches(jv selector, jv device);
