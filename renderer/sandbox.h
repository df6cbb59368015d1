/* Runs users' jq programs in a child process, so that one which crashes, loops or grows harms only itself.
 *
 * One process serves all programs of a commit, and compiles each once. If it dies, the program that it was running gets
 * a second try in a process of its own, and only a death there counts against it. */
#pragma once
#include "common/base/value.h"

/* Names the programs that may be run from now on, as an array, so that they can be compiled together. */
void sandbox_expect(jv programs);
/* Returns the program's one result, or an error. */
must_use jv sandbox_run(const char *program, jv input);
/* Ends the process, if there is one. The next run starts another. */
void sandbox_close(void);
