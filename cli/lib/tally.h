/* Gathers sums and lists by key, in the fields of an object. */
#pragma once
#include "common/base/value.h"

/* Adds to the number under that key, which counts as 0 while it is absent. */
void add_to(jv *object, const char *key, double amount);
/* Adds the item, which it consumes, to the array under that key. The array grows in place. */
void append_at(jv *object, const char *key, jv item);
