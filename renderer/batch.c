#include "renderer/batch.h"

#include "common/base/buffer.h"
#include "common/base/map.h"
#include "common/rules/rule.h"

#include <string.h>

/* This keeps a batch well below libjq's limit of 4,095 closures in one function. */
enum { BATCH_MAX_BYTES = 6 << 10, ALONE = -1 };

struct branch {
    struct rule *rule;
    int number; /* The input of a batch is [NUMBER, INPUT]. A program that is ALONE takes its input as it is. */
};

static struct map compiled; /* by the program's text */
static bool has_failed; /* A batch did not compile. Each program is then compiled alone, to find the one at fault. */

static const char *end_of_code(const char *at);

/* `at` follows an opening quote. Returns the closing one, or NULL. */
static const char *end_of_string(const char *at)
{
    for (; at && *at && *at != '"'; at = at ? at + 1 : NULL) {
        if (*at != '\\')
            continue;
        if (!*++at)
            return NULL;
        if (*at == '(' && (at = end_of_code(at + 1)) && !*at)
            return NULL;
    }
    return at && *at ? at : NULL;
}

/* Returns the first parenthesis that closes one from before `at`, or else the end of the text. It is NULL if something
 * stays open, or if a comment has a character that versions of jq treat differently. */
static const char *end_of_code(const char *at)
{
    int depth = 0;
    for (; at && *at && (*at != ')' || depth); at = at ? at + 1 : NULL) {
        depth += (*at == '(') - (*at == ')');
        if (*at == '"')
            at = end_of_string(at + 1);
        else if (*at == '#')
            at = strcspn(at, "\\\r") < strcspn(at, "\n") ? NULL : at + strcspn(at, "\n") - 1;
    }
    return depth ? NULL : at;
}

/* Whether the program means the same between parentheses in another, and cannot reach out of them. */
static bool may_share(const char *program)
{
    const char *end = strlen(program) <= BATCH_MAX_BYTES ? end_of_code(program) : NULL;
    return end && !*end && !strstr(program, "__loc__");
}

static void remember(const char *program, struct rule *rule, int number)
{
    struct branch *branch = map_add(&compiled, program)->value = allocate(sizeof *branch);
    *branch = (struct branch){rule, number};
}

static void add_branch(struct buffer *text, jv *members, const char *program)
{
    buffer_printf(text, "%s .[0] == %d then .[1] | (%s\n) ", text->length ? "elif" : "if", size_of(*members), program);
    push(members, jv_string(program));
}

static void compile_batch(const char *program, jv others)
{
    scoped_buffer text = {0};
    scoped jv members = jv_array();
    add_branch(&text, &members, program);
    each_item (other, others) {
        if (text.length + (size_t)size_of(other) <= BATCH_MAX_BYTES && !map_find(&compiled, text_of(other)) &&
            !has_text(members, text_of(other)) && may_share(text_of(other)))
            add_branch(&text, &members, text_of(other));
    }
    if (size_of(members) == 1)
        return;
    buffer_add_text(&text, "else empty end");
    struct rule *rule = rule_compile("jq", text.bytes, jv_null(), RULE_USERS);
    scoped jv error = rule_error(rule);
    has_failed = failed(error);
    for (int i = 0; i < size_of(members) && !has_failed; i++)
        remember(text_of(peek_item(members, i)), rule, i);
}

jv batch_run(const char *program, jv others, jv input)
{
    if (!map_find(&compiled, program) && !has_failed && may_share(program))
        compile_batch(program, others);
    if (!map_find(&compiled, program))
        remember(program, rule_compile("jq", program, jv_null(), RULE_USERS), ALONE);
    const struct branch *branch = map_get(&compiled, program);
    scoped jv call = branch->number == ALONE ? jv_copy(input) : JV_ARRAY(jv_number(branch->number), jv_copy(input));
    return rule_run(branch->rule, call);
}
