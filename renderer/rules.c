#include "renderer/rules.h"

#include "common/buffer.h"
#include "common/map.h"
#include "common/rule.h"

struct program {
    struct buffer entries;
    struct rule *rule; /* NULL until it is needed with these entries */
    bool plain;        /* main.jq lacks a definition that a verdict named, as one from --family-dir may */
};

static struct map programs; /* by family */

static struct program *program_of(const char *family)
{
    struct entry *entry = map_add(&programs, family);
    if (!entry->value)
        buffer_add_text(&((struct program *)(entry->value = allocate(sizeof(struct program))))->entries, "finish");
    return entry->value;
}

static const char *planner_of(jv verdict, const struct program *program)
{
    return !program->plain && rule_is_name(text_at(verdict, "plan")) ? text_at(verdict, "plan") : "plan";
}

void rules_expect(jv verdict)
{
    struct program *program = program_of(text_at(verdict, "family"));
    if (is_among(planner_of(verdict, program), program->entries.bytes))
        return;
    buffer_printf(&program->entries, " %s", planner_of(verdict, program));
    rule_free(program->rule);
    program->rule = NULL;
}

static struct rule *compiled(const char *family)
{
    struct program *program = program_of(family);
    if (program->rule)
        return program->rule;
    scoped jv module = jv_string_fmt("renderer/templates/%s/main", family);
    program->rule = rule_compile_module(text_of(module), program->entries.bytes);
    scoped jv error = rule_error(program->rule);
    if (failed(error) && !program->plain) {
        rule_free(program->rule);
        buffer_add_text(&program->entries, " plan");
        program->rule = rule_compile_module(text_of(module), "finish plan");
        program->plain = true;
    }
    return program->rule;
}

jv rules_plan(jv verdict, jv input)
{
    const char *family = text_at(verdict, "family");
    rules_expect(verdict);
    struct rule *rule = compiled(family);
    scoped jv results = rule_run_entry(rule, planner_of(verdict, program_of(family)), input);
    return failed(results) ? value_take(&results) : jv_copy(peek_item(results, 0));
}

jv rules_finish(const char *family, jv input)
{
    return rule_run_entry(compiled(family), "finish", input);
}
