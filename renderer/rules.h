/* A family's main.jq. Compiling is most of what a start costs, so a verdict may name in `plan` a narrower definition
 * than `plan` itself, and only those that are named are compiled. */
#pragma once
#include "common/value.h"

/* Says that the verdict is about to be planned. Telling of all at once saves compiling more than once. */
void rules_expect(jv verdict);
/* The first result, null if there is none, or an error. */
must_use jv rules_plan(jv verdict, jv input);
/* All results, or an error. */
must_use jv rules_finish(const char *family, jv input);
