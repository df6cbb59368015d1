#include "watcher/files/checks.h"
#include "common/program/data.h"
#include "common/rules/rule.h"

static jv results_of(const struct watch_spec *watch, const char *rule, jv object)
{
    if (!watch || watch->purpose != FOR_RESOURCES)
        return jv_array();
    scoped jv module = jv_string_fmt("watcher/kinds/%s", watch->family->name);
    scoped jv file = jv_string_fmt("%s.jq", text_of(module));
    scoped jv path = data_find(text_of(file));
    return failed(path) ? jv_array() : rule_call_all(text_of(module), "faults located", rule, object);
}

jv checks_first_fault(const struct watch_spec *watch, jv object)
{
    scoped jv faults = results_of(watch, "faults", object);
    return failed(faults) ? object_of("cause", value_message(faults)) : jv_copy(peek_item(faults, 0));
}

jv checks_located(const struct watch_spec *watch, jv object)
{
    return results_of(watch, "located", object);
}
