/* Compiles users' jq programs several at a time, and runs them. Only the process of sandbox.h may use this.
 *
 * libjq compiles all its builtins with each program, which costs far more than a short overlay does. So short programs
 * become the branches of one, in which none can see or change another. */
#pragma once
#include "common/base/value.h"

/* Returns all results of the program, or an error. On first use it is compiled, together with some of `others`, which
 * is an array of programs or null. */
must_use jv batch_run(const char *program, jv others, jv input);
