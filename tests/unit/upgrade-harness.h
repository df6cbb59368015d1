/* What the planner's property tests share: the seeds and their random numbers, the tables that the planner is shown,
 * the API server's part in a node's patch, and the tally of the checks.
 *
 * Each test is run as NAME [FLEETS [FIRST-SEED]]. With one fleet it prints each write. */
#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/stage/object.h"
#include "common/stage/table.h"
#include "reconciler/upgrade/planner.h"

enum { MOST_PROMISES = 16 };

static struct {
    int seed;
    bool verbose;
    uint64_t random;
    double now;
    jv seen; /* This is what the planner has been given, by table and key. */
    const char *const *promises;
    int checks[MOST_PROMISES], breaches[MOST_PROMISES];
} run;

static inline int below(int limit)
{
    run.random = run.random * 6364136223846793005U + 1442695040888963407U;
    return (int)((run.random >> 33U) % (unsigned)limit);
}

static inline bool one_in(int odds)
{
    return below(odds) == 0;
}

/* Reads JSON in which ' stands for ". */
static inline jv parsed(const char *text)
{
    scoped_buffer real = {0};
    for (; *text; text++)
        buffer_add(&real, *text == '\'' ? "\"" : text, 1);
    return json_parse(real.bytes, real.length);
}

/* It consumes the key and the row. */
static inline void show(const char *name, jv key, jv row)
{
    table_put(table(name), text_of(key), row);
    put(&run.seen, row, name, text_of(key));
    jv_free(key);
}

static inline void settle_tables(void)
{
    each_entry (it, table_all())
        table_settle(it->value);
}

static inline void commit(void)
{
    planner_update(run.now);
    settle_tables();
}

static inline void forget_tables(void)
{
    planner_forget();
    each_entry (it, table_all())
        each_row (row, (struct table *)it->value)
            table_put(it->value, row->key, jv_null());
    settle_tables();
}

/* The next commit is then the first of a planner that has restarted. */
static inline void refill_tables(void)
{
    forget_tables();
    each_field (name, rows, run.seen)
        each_field (key, row, rows)
            table_put(table(text_of(name)), text_of(key), row);
}

static inline void patch_metadata(jv *labels, jv *annotations, jv patch)
{
    if (is_object(peek(patch, "labels")))
        value_replace(labels, merge_patch(*labels, peek(patch, "labels")));
    each_field (key, value, peek(patch, "annotations")) {
        if (is_null(value))
            drop(annotations, text_of(key));
        else if (is_object(value))
            put(annotations, jv_string_fmt("%.0f", run.now + number_at(value, "after")), text_of(key));
        else
            put(annotations, jv_copy(value), text_of(key));
    }
}

static inline void check(int promise, bool holds, const char *subject)
{
    run.checks[promise]++;
    if (!holds && run.breaches[promise]++ < 3)
        printf("# seed %d, at %.0f, %s: not true that %s\n", run.seed, run.now, subject, run.promises[promise]);
}

struct property_test {
    const char *const *promises;
    int promise_count, fleets;
    void (*run_fleet)(void);
};

/* Prints TAP, and returns the exit status. A promise that was never checked fails, unless only one fleet was run. */
static inline int property_test_main(const struct property_test *test, int argc, char **argv)
{
    int fleets = argc > 1 ? (int)strtol(argv[1], NULL, 10) : test->fleets, failures = 0;
    int first = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 1;
    run.verbose = fleets == 1;
    run.promises = test->promises;
    for (run.seed = first; run.seed < first + fleets; run.seed++) {
        run.random = (uint64_t)run.seed * 0x9E3779B97F4A7C15U;
        run.seen = jv_object();
        test->run_fleet();
        forget_tables();
        jv_free(run.seen);
    }
    printf("1..%d\n", test->promise_count);
    for (int i = 0; i < test->promise_count; i++) {
        bool holds = !run.breaches[i] && (run.checks[i] || run.verbose);
        printf("%s %d - %s\n# %d checks, %d breaches\n", holds ? "ok" : "not ok", i + 1, test->promises[i],
               run.checks[i], run.breaches[i]);
        failures += !holds;
    }
    return failures > 0;
}
