#include "reconciler/nodes/policy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/format/json.h"
#include "common/format/selector.h"

enum { DEFAULT_PERCENT = 25, DEFAULT_TIMEOUT = 300 };

const char *policy_field(const struct policy *policy)
{
    return text_at(policy->source, "field");
}

/* A field at the top of the policy has NULL as its section. */
static jv value_of(const struct policy *policy, const char *section, const char *name)
{
    return section ? peek(policy->source, section, name) : peek(policy->source, name);
}

/* What the resource calls a field or section of the policy. */
static const char *own_name(const struct policy *policy, const char *name)
{
    return *text_at(policy->source, "names", name) ? text_at(policy->source, "names", name) : name;
}

static void refuse(struct policy *policy, const char *section, const char *name, const char *cause, const char *fix)
{
    scoped jv shown = json_text(value_of(policy, section, name));
    jv field = section ? jv_string_fmt("%s.%s.%s", policy_field(policy), own_name(policy, section), name)
                       : jv_string_fmt("%s.%s", policy_field(policy), own_name(policy, name));
    push(&policy->faults,
         object_of("field", field, "cause", jv_string_fmt("%.100s %s", text_of(shown), cause), "fix", jv_string(fix)));
}

static bool is_count(jv value)
{
    return is_number(value) && number_of(value) >= 0 && !fmod(number_of(value), 1);
}

static double read_count(struct policy *policy, const char *section, const char *name, double fallback)
{
    jv value = value_of(policy, section, name);
    if (is_count(value))
        return fmin(number_of(value), INT32_MAX);
    if (!is_null(value))
        refuse(policy, section, name, "is not a whole number from 0 up", "use 0 for no limit");
    return fallback;
}

static jv read_selector(struct policy *policy, const char *section)
{
    jv text = value_of(policy, section, "podSelector");
    bool plain = is_null(text) || (is_string(text) && (size_t)size_of(text) == strlen(text_of(text)));
    scoped jv selector = plain ? selector_parse(text_of(text)) : fail("expected plain text");
    if (!failed(selector))
        return value_take(&selector);
    scoped jv message = value_message(selector);
    scoped jv cause = jv_string_fmt("is not a label selector (%s)", text_of(message));
    refuse(policy, section, "podSelector", text_of(cause), "write it as for kubectl -l, such as app=train");
    return jv_null();
}

static void read_unavailable(struct policy *policy)
{
    jv value = value_of(policy, NULL, "maxUnavailable");
    const char *text = text_of(value);
    size_t digits = strspn(text, "0123456789");
    policy->in_percent = !is_number(value);
    if (is_null(value))
        policy->unavailable = DEFAULT_PERCENT;
    else if (is_count(value))
        policy->unavailable = number_of(value);
    else if (digits && same_text(text + digits, "%"))
        policy->unavailable = fmin(strtod(text, NULL), 100);
    else
        refuse(policy, NULL, "maxUnavailable", "is neither a number of nodes nor a percentage",
               "use a whole number without quotes, such as 2, or a percentage, such as 25%");
}

static struct eviction_rules read_eviction_rules(struct policy *policy, const char *section)
{
    return (struct eviction_rules){
        .section = own_name(policy, section),
        .source = peek(policy->source, section),
        .force = is_true(value_of(policy, section, "force")),
        .empty_dir = is_true(value_of(policy, section, "deleteEmptyDir")),
        .timeout = read_count(policy, section, "timeoutSeconds", DEFAULT_TIMEOUT),
    };
}

void policy_read(struct policy *policy, jv source)
{
    *policy = (struct policy){
        .source = jv_copy(source),
        .faults = jv_array(),
        .job_selector = jv_null(),
        .drain_selector = jv_null(),
        .enabled = true_at(source, "enabled"),
        .drains = true_at(source, "drain", "enable"),
        .parallel = 1,
        .in_percent = true,
        .unavailable = DEFAULT_PERCENT,
    };
    if (!policy->enabled)
        return;
    policy->parallel = (int)read_count(policy, NULL, "maxParallelUpgrades", 1);
    read_unavailable(policy);
    policy->job_selector = read_selector(policy, "waitForCompletion");
    if (!size_of(policy->job_selector))
        value_replace(&policy->job_selector, jv_null());
    policy->job_timeout = read_count(policy, "waitForCompletion", "timeoutSeconds", 0);
    policy->deletion = read_eviction_rules(policy, "podDeletion");
    policy->drain = read_eviction_rules(policy, "drain");
    policy->drain_selector = read_selector(policy, "drain");
}

void policy_free(struct policy *policy)
{
    jv_free(policy->source);
    jv_free(policy->faults);
    jv_free(policy->job_selector);
    jv_free(policy->drain_selector);
}

int policy_unavailable(const struct policy *policy, int total)
{
    return (int)fmin(policy->in_percent ? ceil(policy->unavailable * total / 100) : policy->unavailable, INT32_MAX);
}
