/* JSON text, the index that stages group rows with, and the order of timers. */
#include "common/base/index.h"
#include "common/base/loop.h"
#include "tests/unit/check.h"

#include <stdlib.h>

enum { MEMBERS = 200, GROUPS = 7 };

static void check_text(const char *text, const char *expected, const char *name)
{
    scoped jv value = json_parse(text, strlen(text));
    scoped jv written = json_text(value);
    if (!check(same_text(text_of(written), expected), name))
        printf("# got %s\n", text_of(written));
}

static bool agrees(const struct index *index, const int *homes)
{
    for (int group = 0; group < GROUPS; group++) {
        char name[] = {(char)('a' + group), '\0'}, member[16];
        size_t position = 0;
        for (int i = 0; i < MEMBERS; i++) {
            snprintf(member, sizeof member, "%03d", i);
            if (homes[i] == group + 1 && !same_text(index_member(index, name, position++), member))
                return false;
        }
        if (index_count(index, name) != position)
            return false;
    }
    return true;
}

static void check_index(void)
{
    static struct index index;
    int homes[MEMBERS] = {0};
    unsigned seed = 1;
    bool holds = true;
    for (int step = 0; step < 5000 && holds; step++) {
        int i = rand_r(&seed) % MEMBERS;
        char member[16];
        snprintf(member, sizeof member, "%03d", i);
        homes[i] = rand_r(&seed) % (GROUPS + 1);
        index_set(&index, member, homes[i] ? (char[]){(char)('a' + homes[i] - 1), '\0'} : NULL);
        holds = step % 50 || agrees(&index, homes);
    }
    check(holds, "an index agrees with a plain array under random moves");
}

static struct buffer fired;

static void note(void *data)
{
    buffer_add_text(&fired, data);
}

static void check_timers(void)
{
    struct timer a = {.fire = note, .data = "a"}, b = {.fire = note, .data = "b"}, c = {.fire = note, .data = "c"};
    timer_set(&a, 0);
    timer_set(&b, 3600);
    timer_set(&c, 3600);
    timer_set(&b, 0);
    timer_cancel(&c);
    while (a.armed || b.armed)
        loop_turn();
    check(same_text(fired.bytes, "ab"),
          "timers fire in order; one that is moved fires once, and a cancelled one never");
}

static void check_timer_order(void)
{
    static struct timer timers[40];
    unsigned seed = 1;
    bool sorted = true;
    for (int step = 0; step < 2000 && sorted; step++) {
        timer_set(&timers[rand_r(&seed) % 40], rand_r(&seed) % 3 ? rand_r(&seed) % 100 : 0);
        for (const struct timer *timer = timers; timer < timers + 40; timer++)
            sorted &=
                !timer->armed || !timer->next || (timer->due <= timer->next->due && timer->next->previous == timer);
    }
    for (struct timer *timer = timers; timer < timers + 40; timer++)
        timer_cancel(timer);
    check(sorted, "timers stay in the order in which they are due, from whichever end their place is sought");
}

/* There are more texts than are kept, some are too large to keep, and each value is changed by its reader. */
static void check_recent(void)
{
    unsigned seed = 1;
    bool agree = true;
    for (int step = 0; step < 3000 && agree; step++) {
        int number = rand_r(&seed) % (step % 2 ? 8 : 600);
        scoped_buffer text = {0};
        buffer_printf(&text, "{\"list\":[%d],\"pad\":\"%*s\"}", number, number % 150 == 149 ? 100000 : number * 2, "");
        struct span span = {text.bytes, text.length};
        scoped jv recent = json_value_recent(span), parsed = json_value(span);
        agree = is_object(recent) && same(recent, parsed);
        push_at(&recent, "list", jv_number(step));
    }
    check(agree, "a text that has come lately gives its own value, whatever an earlier reader did to it");
}

int main(void)
{
    check_text("{\"b\":1.0,\"a\":[1e3,0.1,535.10,-0.0]}", "{\"a\":[1000,0.1,535.1,0],\"b\":1}",
               "keys and numbers have one form");
    check_text("\"\\u0085\\u2028\\u007f\\t\\n\\\"\\\\\\u00e9\\u0000\"",
               "\"\\u0085\\u2028\\u007f\\u0009\\n\\\"\\\\\xc3\xa9\\u0000\"",
               "what YAML would misread is escaped, and other text is not");
    check_value(json("[1 'x']"), "!not JSON", "a string with no comma before it");
    check_value(json("{'a':1} 2"), "!more text follows", "two values");
    check_value(json_parse("[1\0]", 4), "!not JSON", "a NUL after a number");
    check(hash_bytes("a", 1) == 0xaf63dc4c8601ec8cU, "the hash that annotations hold is FNV-1a");

    const char *text = "{ \"a\\\"\" : \"}\\\\\" , \"b\" : [1, {\"b\": 2}] }";
    check(span_is(json_field((struct span){text, strlen(text)}, "b"), "[1, {\"b\": 2}]"),
          "the scanner skips quotes and nesting");
    bool cut_is_seen = true;
    for (size_t length = 0; length < strlen(text); length++)
        cut_is_seen &= !json_skip(text, text + length);
    check(cut_is_seen, "the scanner sees a cut at any byte");
    check_index();
    check_timers();
    check_timer_order();
    check_recent();
    return checks_end();
}
