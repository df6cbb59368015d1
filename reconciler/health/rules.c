#include "reconciler/health/rules.h"

#include "family/health-data.h"

#include <string.h>

/* `wanted` is a text, a list of which one will do, or null. */
static bool contains(jv text, jv wanted)
{
    each_item (one, wanted) {
        if (contains(text, one))
            return true;
    }
    return !is_array(wanted) && strstr(text_of(text), text_of(wanted)) != NULL;
}

static bool matches(jv rule, const char *bad_status, jv condition)
{
    return same_text(text_at(condition, "status"), bad_status) &&
           contains(peek(condition, "reason"), peek(rule, "reason")) &&
           contains(peek(condition, "message"), peek(rule, "message"));
}

static bool is_narrow(jv rule)
{
    return size_of(peek(rule, "reason")) || size_of(peek(rule, "message"));
}

/* These three lend a rule, or null. */
static jv first_naming(jv family_rules, const char *type)
{
    each_item (rule, family_rules) {
        if (has_text(peek(rule, "condition"), type))
            return rule;
    }
    return jv_null();
}

static jv family_rule(jv rules, const char *type, jv condition)
{
    each_item (rule, rules) {
        if (has_text(peek(rule, "condition"), type) && matches(rule, signal_rule_status(rule), condition))
            return rule;
    }
    return jv_null();
}

/* A rule with no status has the family's, as some monitors say False for a fault. A rule for a whole condition is meant
 * for faults, and leaves alone the reason by which the monitor says that it is itself in trouble. */
static jv policy_rule(jv rules, const char *type, jv condition, jv named, jv own)
{
    bool needs_narrow = true_at(own, "monitor") && is_narrow(own);
    each_item (rule, rules) {
        const char *bad_status = signal_rule_status(*text_at(rule, "status") ? rule : named);
        if (same_text(text_at(rule, "condition"), type) && matches(rule, bad_status, condition) &&
            (!needs_narrow || is_narrow(rule)))
            return rule;
    }
    return jv_null();
}

static bool policy_names(jv rules, const char *type)
{
    each_item (rule, rules) {
        if (same_text(text_at(rule, "condition"), type))
            return true;
    }
    return false;
}

static jv monitor_cannot_tell(void)
{
    return object_of("action", jv_string("Note"), "for", jv_number(0), "monitor", jv_true(), "means",
                     jv_string("its monitor cannot tell"));
}

jv rules_verdict(jv family_rules, jv policy_rules, const char *type, jv condition)
{
    jv named = first_naming(family_rules, type);
    jv own = family_rule(family_rules, type, condition);
    jv over = policy_rule(policy_rules, type, condition, named, own);
    if (is_null(own) && is_null(over)) {
        bool is_known = !is_null(named) || policy_names(policy_rules, type);
        return is_known && same_text(text_at(condition, "status"), "Unknown") ? monitor_cannot_tell() : jv_null();
    }
    const char *action = is_null(own) ? "Restart" : text_at(own, "action");
    if (*text_at(over, "action"))
        action = is_among(text_at(over, "action"), "Restart Reboot Hold") ? text_at(over, "action") : "Note";
    bool is_note = same_text(action, "Note");
    double seconds = signal_rule_seconds(over, signal_rule_seconds(own, SIGNAL_DEFAULT_SECONDS));
    return object_of("action", jv_string(action), "for", jv_number(is_note ? 0 : seconds), "general",
                     jv_bool(is_null(own) || true_at(own, "general")), "monitor",
                     jv_bool(is_note && true_at(own, "monitor")), "means", copy_at(own, "means"));
}
