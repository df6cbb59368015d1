/* Compiles and runs jq programs. A program cannot read the clock or the environment (invariant 7), and has limits on
 * its time and memory.
 *
 * Compiling never fails as such. A program that does not compile gives its error each time that it is run, so that the
 * error reaches the resource that needed it. */
#pragma once
#include "common/base/value.h"

struct rule;

enum rule_trust {
    RULE_OURS,  /* may include modules and use common/jq/host.jq */
    RULE_USERS, /* may do neither, and has less time */
};

/* `constants` is $constants in the program. */
struct rule *rule_compile(const char *name, const char *program, jv constants, enum rule_trust trust);
must_use jv rule_error(const struct rule *rule);       /* null if it compiled */
void rule_rename(struct rule *rule, const char *name); /* for its errors from now on */
void rule_free(struct rule *rule);
/* Returns all results as an array, or an error. It never returns only some, because objects that are missing from a
 * list would be deleted. */
must_use jv rule_run(struct rule *rule, jv input);

/* Runs the definition `entry` of a module, such as "validator/rules/FAMILY". The module is compiled on first use and
 * kept. `entries` lists every definition that will be asked of it, with spaces between them. Returns the first result,
 * null if there is none, or an error. */
must_use jv rule_call(const char *module, const char *entries, const char *entry, jv input);
must_use jv rule_call_all(const char *module, const char *entries, const char *entry, jv input); /* as rule_run */
/* Compiles the module now, for a caller that would otherwise only wait. */
void rule_prepare(const char *module, const char *entries);
