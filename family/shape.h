/* Checks that a value from a YAML file has the expected keys and types.
 *
 * A shape is written in YAML too, and looks like the values that it allows:
 *
 *   text, number, boolean    a scalar of that type; text may not be empty
 *   selector, expression     a label selector as text; a `!jq` scalar
 *   duration                 a text such as 90s or 5m
 *   anything                 any value
 *   [SHAPE]                  a list of such items
 *   {KEY: SHAPE}             a mapping. A key that ends in ! is required, and the key "*" stands for all others.
 *   {$either: [SHAPE...]}    the first of these shapes that has the value's type
 *   {$oneOf: [WORD...]}      one of these words
 *
 * A key whose value is null counts as absent. Where "*" stands beside named keys, a key that is close to one of them
 * is still refused, because it is most likely a typing error. */
#pragma once
#include "common/base/value.h"

/* Returns null, or the first fault as {path, cause}. The path is an array of keys and list indexes. */
must_use jv shape_check(jv shape, jv value);
/* Makes such a fault. It consumes both arguments. */
must_use jv shape_fault(jv path, jv cause);
