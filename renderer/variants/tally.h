/* Adds up what assign_variants has found for each class, so that one class can change without the others being looked
 * at again. Most classes yield the same as some other, and each distinct yield is kept once. */
#pragma once
#include "common/base/value.h"

/* Sets a class's yields, as an array with one for each family, or with null removes them.
 * Returns true if the sum may have changed. */
bool tally_set(const char *class, jv yields);
void tally_clear(void);
/* The union of all yields. They are nested objects, which agree wherever two have a value that is no object. */
must_use jv tally_sum(void);
