/* Lets rules call C, for what jq cannot do and for answers that C and rules must share.
 *
 * libjq has no way to add a builtin, so a call goes out through `debug` and its answer comes back through `input`.
 * common/jq/host.jq is the other side. Every call is pure: it reads only its argument and rigger's own data files. */
#pragma once
#include <jq.h>

/* The first line of each script that a rule reads, by which the applier knows it for one of rigger's. */
#define SCRIPT_MARK "# rigger script\n"
/* The next line may start like this, and then lists the words that make up the script's meaning. */
#define SCRIPT_MEANS "# means:"

/* `run_lazily` serves `lazily` of host.jq. It gives all results of the module's definition, or an error. */
void host_attach(jq_state *jq, jv (*run_lazily)(const char *module, const char *entry, jv input));
