#include "common/program/options.h"

#include "common/base/nearest.h"
#include "common/program/log.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A list whose argument shows a comma is also split at commas. */
static const struct flag shared_flags[] = {
    {"bus", 0, FLAG_TEXT, "DIR", NULL, "use the bus in this folder, not stdin and stdout"},
    {"kubeconfig", 0, FLAG_TEXT, "FILE", NULL, "instead of KUBECONFIG or the service account"},
    {"context", 0, FLAG_TEXT, "NAME", NULL, "the kubeconfig's context"},
    {"namespace", 'n', FLAG_TEXT, "NAME", NULL, "the operator's namespace, instead of OPERATOR_NAMESPACE"},
    {"families", 0, FLAG_LIST, "A,B", NULL, "the families to serve"},
    {"family-dir", 0, FLAG_LIST, "DIR", NULL, "look for rules and templates here first"},
    {"set", 0, FLAG_LIST, "KEY=VALUE", NULL, "a family's option; the same as --KEY VALUE"},
    {"dry-run", 0, FLAG_SWITCH, NULL, NULL, "write nothing"},
    {"kube-api-qps", 0, FLAG_NUMBER, "N", "200", "requests a second, for each stage"},
    {"kube-api-burst", 0, FLAG_NUMBER, "N", "400", "requests that may leave at once"},
    {"leader-elect", 0, FLAG_SWITCH, NULL, NULL, "write only while holding the family's Lease"},
    {"leader-elect-namespace", 0, FLAG_TEXT, "NAME", NULL, "where the Leases are"},
    {"leader-lease-renew-deadline", 0, FLAG_DURATION, "TIME", "10s", "stop writing this long after the last renewal"},
    {"metrics-bind-address", 0, FLAG_TEXT, "ADDRESS", ":8080", "for /metrics; 0 is off"},
    {"health-probe-bind-address", 0, FLAG_TEXT, "ADDRESS", ":8081", "for /healthz and /readyz; 0 is off"},
    {"webhook-bind-address", 0, FLAG_TEXT, "ADDRESS", NULL, "for admission reviews; with a bus, :9443"},
    {"webhook-cert-dir", 0, FLAG_TEXT, "DIR", NULL, "holds tls.crt and tls.key"},
    {"metrics-secure", 0, FLAG_SWITCH, NULL, NULL, "accepted; metrics are plain HTTP"},
    {"enable-http2", 0, FLAG_SWITCH, NULL, NULL, "accepted; the servers speak HTTP/1.1"},
    {"rule-timeout", 0, FLAG_DURATION, "TIME", "5s", "CPU time after which a rule is stopped"},
    {0},
};

/* Each stage needs a value of its own for these, so a program that hands its flags to several stages refuses them. */
static const struct flag stage_flags[] = {
    {"liveness-bind-address", 0, FLAG_TEXT, "ADDRESS", NULL, "with a bus, answer liveness probes here"},
    {0},
};

static jv values, arguments;
static jv fallen_back; /* the names of the flags that are at their fallback, each to true */

static jv parse_number(const char *text)
{
    char *end = NULL;
    double number = strtod(text, &end);
    return end > text && !*end && isfinite(number) && number >= 0 ? jv_number(number)
                                                                  : fail("\"%s\" is not a number", text);
}

static jv parse_duration(const char *text)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}, {NULL, 0}};
    const char *whole = text;
    double total = 0;
    if (same_text(text, "0"))
        return jv_number(0);
    do {
        char *end = NULL;
        double count = strtod(text, &end);
        int unit = 0;
        while (units[unit].name && !starts_with(end, units[unit].name))
            unit++;
        total += count * units[unit].seconds;
        /* strtod also reads exponents and hexadecimal numbers, which Go's durations do not have. */
        bool is_decimal = end > text && text + strspn(text, "+0123456789.") == end;
        if (!is_decimal || !units[unit].name || !isfinite(total))
            return fail("\"%s\" is not a duration such as 90s or 5m", whole);
        text = end + strlen(units[unit].name);
    } while (*text);
    return jv_number(total);
}

jv flag_value(enum flag_kind kind, const char *text)
{
    switch (kind) {
    case FLAG_SWITCH:
        if (strcasecmp(text, "true") != 0 && strcasecmp(text, "false") != 0)
            return fail("\"%s\" is neither true nor false", text);
        return jv_bool(strcasecmp(text, "true") == 0);
    case FLAG_NUMBER:
        return parse_number(text);
    case FLAG_DURATION:
        return parse_duration(text);
    default:
        return jv_string(text);
    }
}

static jv longer_list(const struct flag *flag, const char *text)
{
    jv earlier = is_array(option(flag->name)) ? jv_copy(option(flag->name)) : jv_array();
    if (flag->argument && strchr(flag->argument, ','))
        return jv_array_concat(earlier, jv_string_split(jv_string(text), jv_string(",")));
    return jv_array_append(earlier, jv_string(text));
}

static void set_flag(const struct flag *flag, const char *text)
{
    scoped jv value = flag->kind == FLAG_LIST ? longer_list(flag, text) : flag_value(flag->kind, text);
    if (failed(value)) {
        scoped jv cause = value_message(value);
        die(EXIT_USAGE, "--%s: %s", flag->name, text_of(cause));
    }
    option_set(flag->name, value_take(&value));
}

/* The flag's default, or NULL. That of --families comes from a data file, because it names vendors. */
static const char *fallback_of(const struct usage *usage, const struct flag *flag)
{
    bool from_data = usage->declared && same_text(flag->name, "families");
    return from_data ? usage->declared->default_families() : flag->fallback;
}

static void set_fallbacks(const struct usage *usage, const struct flag *flags)
{
    for (; flags && flags->name; flags++) {
        const char *fallback = is_null(option(flags->name)) ? fallback_of(usage, flags) : NULL;
        if (fallback) {
            set_flag(flags, fallback);
            put(&fallen_back, jv_true(), flags->name);
        }
    }
}

static const struct flag *find_in(const struct flag *flags, const char *name)
{
    for (; flags && flags->name; flags++) {
        if (same_text(flags->name, name) || (name[0] && name[0] == flags->letter && !name[1]))
            return flags;
    }
    return NULL;
}

static const struct flag *stage_flags_of(const struct usage *usage)
{
    return is_among(usage->name, "watch validate render upgrade apply status admit") ? stage_flags : NULL;
}

static const struct flag *find_flag(const struct usage *usage, const char *name)
{
    const struct flag *own = find_in(usage->flags, name);
    if (!own)
        own = find_in(stage_flags_of(usage), name);
    return own ? own : find_in(shared_flags, name);
}

static void print_flag(const struct flag *flag, const char *fallback)
{
    char left[128];
    snprintf(left, sizeof left, "%c%c%c --%s %s", flag->letter ? '-' : ' ', flag->letter ? flag->letter : ' ',
             flag->letter ? ',' : ' ', flag->name, flag->argument ? flag->argument : "");
    printf("  %-40s %s", left, flag->help);
    printf(fallback && *fallback ? " (%s)\n" : "\n", fallback);
}

static bool is_shown(const struct usage *usage, const char *name)
{
    return usage->shown && (is_among(name, usage->shown) || same_text(usage->shown, "*"));
}

static jv describe_declared(const struct usage *usage)
{
    return usage->declared ? usage->declared->describe() : jv_object();
}

static void print_declared(jv declared)
{
    scoped jv names = sorted_keys(declared);
    each_item (name, names) {
        jv about = peek_field(declared, name);
        struct flag flag = {
            .name = text_of(name), .argument = text_at(about, "argument"), .help = text_at(about, "help")};
        print_flag(&flag, text_at(about, "default"));
    }
}

static _Noreturn void print_help(const struct usage *usage)
{
    scoped jv declared = is_shown(usage, "set") ? describe_declared(usage) : jv_null();
    printf("Usage: rigger %s [FLAG]...%s%s\n\n%s\n\nFlags:\n", usage->name, usage->arguments ? " " : "",
           usage->arguments ? usage->arguments : "", usage->about ? usage->about : "");
    for (const struct flag *flag = usage->flags; flag && flag->name; flag++)
        print_flag(flag, flag->fallback);
    for (const struct flag *flag = shared_flags; flag->name; flag++) {
        if (is_shown(usage, flag->name))
            print_flag(flag, fallback_of(usage, flag));
    }
    for (const struct flag *flag = stage_flags_of(usage); flag && flag->name; flag++)
        print_flag(flag, flag->fallback);
    print_declared(declared);
    printf("  %-40s %s\n", "-h, --help", "print this");
    if (usage->examples)
        printf("\nExamples:\n%s\n", usage->examples);
    exit(EXIT_DONE);
}

static _Noreturn void refuse_flag(const struct usage *usage, const char *name, jv declared)
{
    scoped jv names = sorted_keys(declared);
    for (const struct flag *flag = usage->flags; flag && flag->name; flag++)
        push(&names, jv_string(flag->name));
    for (const struct flag *flag = shared_flags; flag->name; flag++)
        push(&names, jv_string(flag->name));
    for (const struct flag *flag = stage_flags_of(usage); flag && flag->name; flag++)
        push(&names, jv_string(flag->name));
    const char *near = nearest_word(name, names);
    if (near)
        die(EXIT_USAGE, "unknown flag --%s; did you mean --%s?", name, near);
    die(EXIT_USAGE, "unknown flag --%s; see rigger %s --help", name, usage->name);
}

/* What can be judged only when the whole command line has been read. */
struct postponed {
    bool help;
    jv flags; /* a {name, hasValue} for each flag that is in no table */
};

/* Takes a flag that is in no table for a declared option. Returns how many words it used. */
static int postpone_flag(struct postponed *postponed, const char *name, const char *value, const char *next_word)
{
    bool takes_next = !value && next_word && !starts_with(next_word, "--");
    push(&postponed->flags, object_of("name", jv_string(name), "hasValue", jv_bool(value || takes_next)));
    if (value || takes_next) {
        scoped jv setting = jv_string_fmt("%s=%s", name, value ? value : next_word);
        set_flag(find_in(shared_flags, "set"), text_of(setting));
    }
    return takes_next ? 2 : 1;
}

static void check_postponed(const struct usage *usage, const struct postponed *postponed)
{
    if (postponed->help)
        print_help(usage);
    scoped jv declared = size_of(postponed->flags) ? describe_declared(usage) : jv_null();
    each_item (flag, postponed->flags) {
        const char *name = text_at(flag, "name");
        if (is_null(peek(declared, name)))
            refuse_flag(usage, name, declared);
        if (!true_at(flag, "hasValue"))
            die(EXIT_USAGE, "--%s needs a value", name);
    }
    if (!usage->arguments && size_of(arguments))
        die(EXIT_USAGE, "unexpected argument \"%s\"; see rigger %s --help", text_of(peek_item(arguments, 0)),
            usage->name);
    if (usage->declared && size_of(option("set")))
        usage->declared->check();
}

/* Takes the flag in words[0], as -name, --name, --name=VALUE or -xVALUE. Returns how many words it used. */
static int take_flag(const struct usage *usage, struct postponed *postponed, char **words)
{
    const char *start = words[0] + (words[0][1] == '-' ? 2 : 1);
    const char *equals = strchr(start, '=');
    const char *value = equals ? equals + 1 : NULL;
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    if (same_text(name, "help") || same_text(name, "h")) {
        postponed->help = true;
        return 1;
    }
    if (starts_with(name, "zap-")) /* upstream's logging flags */
        return value || same_text(name, "zap-devel") || !words[1] ? 1 : 2;
    const struct flag *flag = find_flag(usage, name);
    if (!flag && words[0][1] != '-' && (flag = find_flag(usage, (char[]){name[0], '\0'})))
        value = start + 1;
    if (!flag)
        return postpone_flag(postponed, name, value, words[1]);
    if (value || flag->kind == FLAG_SWITCH) {
        set_flag(flag, value ? value : "true");
        return 1;
    }
    if (!words[1])
        die(EXIT_USAGE, "--%s needs a value", flag->name);
    set_flag(flag, words[1]);
    return 2;
}

void options_parse(const struct usage *usage, int argc, char **argv)
{
    /* A program may look at its flags before stage_main does. Reading them again would double each list. */
    static bool parsed;
    if (parsed)
        return;
    parsed = true;
    struct postponed postponed = {.flags = jv_array()};
    bool flags_ended = false;
    log_set_name(usage->name);
    for (int i = 1; i < argc;) {
        if (!flags_ended && same_text(argv[i], "--")) {
            flags_ended = true;
            i++;
        } else if (!flags_ended && argv[i][0] == '-' && argv[i][1]) {
            i += take_flag(usage, &postponed, argv + i);
        } else {
            push(&arguments, jv_string(argv[i++]));
        }
    }
    set_fallbacks(usage, usage->flags);
    set_fallbacks(usage, shared_flags);
    check_postponed(usage, &postponed);
    jv_free(postponed.flags);
}

jv option(const char *name)
{
    return peek(values, name);
}

void option_set(const char *name, jv value)
{
    put(&values, value, name);
    drop(&fallen_back, name);
}

bool option_given(const char *name)
{
    return !is_null(option(name)) && !true_at(fallen_back, name);
}

jv option_arguments(void)
{
    if (!is_array(arguments))
        arguments = jv_array();
    return arguments;
}
