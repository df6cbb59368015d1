/* Keeps a running jq program within its limits of time and memory.
 *
 * A program that exceeds one is halted, and its caller gets an error. A builtin that cannot be halted, or a crash in
 * libjq, ends the process. The input is then noted in a file and is "set aside": after the restart it gets an error at
 * once, so that one bad resource cannot keep a stage in a crash loop (invariant 5). */
#pragma once
#include "common/base/value.h"

#include <jq.h>

/* Call this before a run. `subject` is a fingerprint of the program and its input. It returns false if that is set
 * aside, and then the program must not run. */
bool guard_begin(jq_state *jq, const char *name, uint64_t subject, double seconds);
/* Puts another program under the limits of the run, while the one that is running waits for it. With NULL, the run's
 * clock stops. Returns the program that was running. */
jq_state *guard_switch(jq_state *jq);
/* Call this after the run. It returns why the program was halted, or NULL. */
const char *guard_end(void);
/* Names the file in which inputs are set aside, and reads those that earlier processes have noted there. */
void guard_set_aside_in(const char *path);
