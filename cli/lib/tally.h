/* Gathers sums by key, in the fields of an object. */
#pragma once
#include "common/base/value.h"

/* Adds to the number under that key, which counts as 0 while it is absent. */
void add_to(jv *object, const char *key, double amount);
