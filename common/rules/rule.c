#include "common/rules/rule.h"

#include "common/base/fingerprint.h"
#include "common/base/map.h"
#include "common/format/json.h"
#include "common/program/counters.h"
#include "common/program/liveness.h"
#include "common/program/options.h"
#include "common/rules/guard.h"
#include "common/rules/host.h"
#include "common/rules/modules.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NO_CLOCK "def now: error(\"there is no clock\"); "

struct rule {
    char *name;
    jq_state *jq;
    jv error; /* null if it compiled */
    uint64_t hash;
    double seconds;
    enum rule_trust trust;
    bool is_called; /* Another rule is waiting for its results. */
    struct rule *older;
};

static struct rule *newest;

static jv run_lazily(const char *module, const char *entry, jv input);

static char *no_environment[] = {NULL};

static void keep_first_error(void *data, jv consumed)
{
    jv *first = data;
    if (is_null(*first))
        *first = value_message(consumed);
    jv_free(consumed);
}

/* libjq says "jq: error: CAUSE at <top-level>, line N...", and goes on to quote the line. */
static jv placed_error(const struct linked *linked, const char *name, const char *message)
{
    static const char start[] = "jq: error: ", marker[] = " at <top-level>, line ";
    const char *cause = message + (starts_with(message, start) ? strlen(start) : 0), *end = strstr(cause, marker);
    scoped jv place = end ? modules_place(linked, (int)strtol(end + strlen(marker), NULL, 10)) : jv_string(name);
    return fail("%s: %.*s", text_of(place), end ? (int)(end - cause) : (int)strcspn(cause, "\n"), cause);
}

static jv compile(const struct rule *rule, const char *program, jv constants)
{
    __attribute__((cleanup(modules_free))) struct linked linked = {.starts = jv_null()};
    scoped jv message = modules_link(&linked, rule->name, program);
    if (failed(message))
        return value_take(&message);
    /* After a definition, `include` and `import` are syntax errors, so libjq reads no file. */
    scoped jv text = jv_string_fmt(NO_CLOCK "%s", linked.text.bytes);
    char **environment = environ;
    environ = no_environment; /* it is copied into $ENV */
    jq_set_error_cb(rule->jq, keep_first_error, &message);
    bool compiled = jq_compile_args(rule->jq, text_of(text), object_of("constants", jv_copy(constants)));
    jq_set_error_cb(rule->jq, NULL, NULL);
    environ = environment;
    return compiled ? jv_null() : placed_error(&linked, rule->name, text_of(message));
}

/* Each rule has its own limits, so a commit that runs many may be long, but is not stuck. A user's program runs in a
 * child process, which does not have the stage's sockets. */
static void show_progress(const struct rule *rule)
{
    if (rule->trust == RULE_OURS)
        liveness_show_progress();
}

struct rule *rule_compile(const char *name, const char *program, jv constants, enum rule_trust trust)
{
    struct rule *rule = allocate(sizeof *rule);
    double seconds = option_number("rule-timeout") > 0 ? option_number("rule-timeout") : 5;
    *rule = (struct rule){.name = copy_text(name),
                          .jq = jq_init(),
                          .error = jv_null(),
                          .hash = fingerprint_bytes(program, strlen(program)),
                          .seconds = trust == RULE_OURS ? seconds : seconds / 5,
                          .trust = trust,
                          .older = newest};
    newest = rule;
    show_progress(rule);
    jq_set_attr(rule->jq, jv_string("JQ_LIBRARY_PATH"), jv_array());
    if (trust == RULE_OURS)
        host_attach(rule->jq, run_lazily);
    /* After a definition, a user's program can include no module. */
    scoped jv text = jv_string_fmt("%s%s", trust == RULE_OURS ? "" : NO_CLOCK, program);
    rule->error = compile(rule, text_of(text), constants);
    malloc_trim(0); /* compiling takes many times the memory that its result does */
    return rule;
}

jv rule_error(const struct rule *rule)
{
    return jv_copy(rule->error);
}

void rule_rename(struct rule *rule, const char *name)
{
    free(rule->name);
    rule->name = copy_text(name);
}

void rule_free(struct rule *rule)
{
    if (!rule)
        return;
    struct rule **link = &newest;
    while (*link != rule)
        link = &(*link)->older;
    *link = rule->older;
    jq_teardown(&rule->jq);
    jv_free(rule->error);
    free(rule->name);
    free(rule);
}

/* libjq holds a program's stack only by a pointer past its end, which leak checkers would report. */
__attribute__((destructor)) static void free_all(void)
{
    while (newest)
        rule_free(newest);
}

static jv collect(struct rule *rule)
{
    scoped jv results = jv_array();
    for (;;) {
        scoped jv next = jq_next(rule->jq);
        if (!failed(next))
            results = jv_array_append(results, value_take(&next));
        else if (jv_invalid_has_msg(jv_copy(next)))
            return value_take(&next);
        else
            return jq_halted(rule->jq) ? fail("a rule may not halt") : value_take(&results);
    }
}

/* Frees what the run still holds. Before version 1.8, libjq frees the value of `halt_error` at this start and at every
 * later one, unless another halt takes its place. */
static void end_run(const struct rule *rule)
{
    bool halted = jq_halted(rule->jq);
    jq_start(rule->jq, jv_null(), 0);
    if (halted)
        jq_halt(rule->jq, jv_invalid(), jv_invalid());
}

/* The fingerprint by which an input is set aside. It leaves out `now`, or the same input would never be recognised. */
static uint64_t subject_of(const struct rule *rule, jv input)
{
    if (is_null(peek(peek_item(input, 1), "now")))
        return rule->hash ^ fingerprint_value(input);
    scoped jv timeless = jv_copy(peek_item(input, 1));
    drop(&timeless, "now");
    return rule->hash ^ fingerprint_value(timeless);
}

jv rule_run(struct rule *rule, jv input)
{
    if (failed(rule->error))
        return jv_copy(rule->error);
    show_progress(rule);
    char **environment = environ;
    jq_start(rule->jq, jv_copy(input), 0);
    uint64_t subject = *option_text("bus") ? subject_of(rule, input) : 0; /* Inputs are set aside only on the bus. */
    if (!guard_begin(rule->jq, rule->name, subject, rule->seconds))
        return fail("%s: this input crashed or hung the stage, and is set aside until it changes", rule->name);
    environ = no_environment;
    scoped jv results = collect(rule);
    environ = environment;
    const char *halted = guard_end();
    end_run(rule);
    counters_add("rule_runs_total", 1);
    if (halted)
        return fail("%s: stopped, as %s", rule->name, halted);
    if (failed(results))
        return value_error(rule->name, results);
    if (nests_deeper(results, JSON_MAX_DEPTH - 10)) /* The other levels are left for the row around it. */
        return fail("%s: the result is nested too deep", rule->name);
    return value_take(&results);
}

static void write_include(struct buffer *program, const char *module)
{
    buffer_add_text(program, "include ");
    json_write_string(program, module, strlen(module));
    buffer_add_text(program, "; ");
}

static struct rule *compile_module(const char *module, const char *entries)
{
    scoped_buffer program = {0};
    scoped jv names = jv_string_split(jv_string(entries), jv_string(" "));
    write_include(&program, module);
    buffer_add_text(&program, ".[0] as $entry | .[1] | ");
    each_item (name, names)
        buffer_printf(&program, "if $entry == \"%s\" then %s else ", text_of(name), text_of(name));
    buffer_add_text(&program, "error(\"there is no rule \\($entry)\")");
    for (int i = 0; i < size_of(names); i++)
        buffer_add_text(&program, " end");
    return rule_compile(module, program.bytes, jv_null(), RULE_OURS);
}

static struct rule *compiled_module(const char *module, const char *entries)
{
    static struct map modules;
    scoped jv key = jv_string_fmt("%s %s", module, entries);
    struct entry *known = map_add(&modules, text_of(key));
    if (!known->value)
        known->value = compile_module(module, entries);
    return known->value;
}

/* This runs within another rule's run, whose limits it shares. Compiling does not count against them. */
static jv run_lazily(const char *module, const char *entry, jv input)
{
    static struct map definitions;
    scoped jv key = jv_string_fmt("%s %s", module, entry);
    struct entry *known = map_add(&definitions, text_of(key));
    if (!known->value) {
        scoped_buffer program = {0};
        write_include(&program, module);
        buffer_add_text(&program, entry);
        jq_state *caller = guard_switch(NULL);
        known->value = rule_compile(module, program.bytes, jv_null(), RULE_OURS);
        guard_switch(caller);
    }
    struct rule *rule = known->value;
    if (failed(rule->error))
        return jv_copy(rule->error);
    if (rule->is_called)
        return fail("%s: %s calls itself through `lazily`", module, entry);
    rule->is_called = true;
    jq_start(rule->jq, jv_copy(input), 0);
    jq_state *caller = guard_switch(rule->jq);
    jv results = collect(rule);
    guard_switch(caller);
    end_run(rule);
    rule->is_called = false;
    return results;
}

void rule_prepare(const char *module, const char *entries)
{
    compiled_module(module, entries);
}

jv rule_call_all(const char *module, const char *entries, const char *entry, jv input)
{
    scoped jv call = JV_ARRAY(jv_string(entry), jv_copy(input));
    return rule_run(compiled_module(module, entries), call);
}

jv rule_call(const char *module, const char *entries, const char *entry, jv input)
{
    scoped jv results = rule_call_all(module, entries, entry, input);
    return failed(results) ? value_take(&results) : jv_copy(peek_item(results, 0));
}
