/* Reads flags as Go's package `flag` does, and prints their help. Wrong usage exits with status 2. */
#pragma once
#include "plugin/texts.h"

struct go_flag {
    const char *name;
    const char *argument; /* This is what the help shows for the value. A switch has none. */
    const char *value;    /* It starts as the default. */
    const char *help;     /* Without it, the flag is not listed. */
};

/* The table ends with {0}. Arguments that are no flags are added to `words`. */
void flags_read(struct go_flag *flags, int argc, char **argv, struct texts *words);
void flags_print_help(const struct go_flag *flags);

const char *flag_text(const struct go_flag *flags, const char *name);
bool flag_is_on(const struct go_flag *flags, const char *name);
int flag_integer(const struct go_flag *flags, const char *name, int least, int most);
/* The place of the flag's value among the choices, which end with NULL. */
int flag_choice(const struct go_flag *flags, const char *name, const char *const *choices);
