/* The options that families declare under `options` in their kinds files.
 *
 * A user gives one as `--set NAME=VALUE` or as `--NAME VALUE`, which means the same. The options of all installed
 * families are accepted, so that one list of arguments works whichever families are served. */
#pragma once
#include "common/program/options.h"

/* For `struct usage`. It lets options_parse list these options in --help, and refuse a wrong one. */
extern const struct declared_options family_options;

/* What a family's rules see as `family.options`: each declared option that was given or has a default. */
must_use jv family_option_values(jv file);
/* Adds values for an option to --set, unless the user has given that option. `files` are kinds files by family, and
 * `texts` is an array of strings. Returns null, or an error if --set would refuse them; then nothing is added. */
must_use jv family_option_adopt(jv files, const char *name, jv texts);
/* Lends the names of the families that are loaded whatever --families says. */
jv family_companions(void);
