#include "plugin/flags.h"

#include "common/base/buffer.h"
#include "plugin/log.h"

#include <stdio.h>
#include <stdlib.h>

static size_t place_of(const struct go_flag *flags, const char *name, size_t length)
{
    size_t place = 0;
    while (flags[place].name && (strlen(flags[place].name) != length || strncmp(flags[place].name, name, length) != 0))
        place++;
    if (!flags[place].name)
        quit(EXIT_USAGE, "unknown flag --%.*s; see rigger gpu-plugin --help", (int)length, name);
    return place;
}

void flags_read(struct go_flag *flags, int argc, char **argv, struct texts *words)
{
    bool flags_ended = false;
    for (int i = 1; i < argc; i++) {
        if (flags_ended || argv[i][0] != '-' || !argv[i][1]) {
            texts_add(words, "%s", argv[i]);
        } else if (!strcmp(argv[i], "--")) {
            flags_ended = true;
        } else {
            const char *name = argv[i] + (argv[i][1] == '-' ? 2 : 1), *equals = strchr(name, '=');
            struct go_flag *flag = &flags[place_of(flags, name, strcspn(name, "="))];
            if (!equals && flag->argument && i + 1 == argc)
                quit(EXIT_USAGE, "--%s needs a value", flag->name);
            flag->value = equals ? equals + 1 : flag->argument ? argv[++i] : "true";
        }
    }
}

void flags_print_help(const struct go_flag *flags)
{
    for (const struct go_flag *flag = flags; flag->name; flag++) {
        char left[64];
        if (!flag->help)
            continue;
        snprintf(left, sizeof left, "    --%s %s", flag->name, flag->argument ? flag->argument : "");
        printf("  %-40s %s", left, flag->help);
        printf(flag->argument && *flag->value ? " (%s)\n" : "\n", flag->value);
    }
}

const char *flag_text(const struct go_flag *flags, const char *name)
{
    return flags[place_of(flags, name, strlen(name))].value;
}

bool flag_is_on(const struct go_flag *flags, const char *name)
{
    static const char *const spellings[][2] = {{"0", "1"},        {"f", "t"},        {"F", "T"},
                                               {"false", "true"}, {"False", "True"}, {"FALSE", "TRUE"}};
    const char *value = flag_text(flags, name);
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        if (!strcmp(value, spellings[i][0]) || !strcmp(value, spellings[i][1]))
            return !strcmp(value, spellings[i][1]);
    }
    quit(EXIT_USAGE, "--%s: \"%s\" is neither true nor false", name, value);
}

int flag_integer(const struct go_flag *flags, const char *name, int least, int most)
{
    const char *value = flag_text(flags, name);
    char *end = NULL;
    long number = strtol(value, &end, 0);
    if (end == value || *end || number < least || number > most)
        quit(EXIT_USAGE, "--%s: \"%s\" is not a whole number from %d to %d", name, value, least, most);
    return (int)number;
}

int flag_choice(const struct go_flag *flags, const char *name, const char *const *choices)
{
    const char *value = flag_text(flags, name);
    for (int i = 0; choices[i]; i++) {
        if (!strcmp(value, choices[i]))
            return i;
    }
    scoped_buffer all = {0};
    for (int i = 0; choices[i]; i++)
        buffer_printf(&all, "%s%s", !i ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    quit(EXIT_USAGE, "--%s: \"%s\" is not %s", name, value, all.bytes);
}
