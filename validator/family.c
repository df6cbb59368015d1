#include "validator/family.h"

#include "common/rules/rule.h"

jv family_rule(const struct family_state *family, const char *entry, jv input)
{
    scoped jv module = jv_string_fmt("validator/rules/%s", family->name);
    return rule_call(text_of(module), "claim facts place judge", entry, input);
}
