/* What one run of a jq program leaves behind for the next. */
#include "common/rules/rule.h"
#include "tests/unit/check.h"

/* A value that is freed too often corrupts the heap only now and then, so this counts its owners instead. */
static void check_halt(const char *program, const char *name)
{
    struct rule *rule = rule_compile("jq", program, jv_null(), RULE_USERS);
    scoped jv input = object_of("halts", jv_true()), other = jv_object();
    scoped jv owners = JV_ARRAY(jv_copy(input), jv_copy(input), jv_copy(input), jv_copy(input), jv_copy(input));
    int before = jv_get_refcnt(input);
    scoped jv refusal = rule_run(rule, input);
    scoped jv results = rule_run(rule, other);
    rule_free(rule);
    check(failed(refusal) && size_of(results) == 1 && jv_get_refcnt(input) == before, name);
}

int main(void)
{
    check_halt("if .halts then halt_error else . end", "the value of halt_error is freed once, and the next run works");
    check_halt("if .halts then halt else . end", "so does the run after a plain halt");
    return checks_end();
}
