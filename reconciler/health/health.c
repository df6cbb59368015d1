#include "reconciler/health/health.h"

#include "common/stage/stage.h"
#include "family/health-data.h"
#include "reconciler/health/operands.h"
#include "reconciler/health/rules.h"
#include "reconciler/health/vendors.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { NAME_MOST_BYTES = 63, CAUSE_MOST_BYTES = 320 };
/* The kubelet keeps the capacity of a resource for so long after the plugin has stopped to offer it. */
enum { KUBELET_GRACE_SECONDS = 300, STATUS_LAG_SECONDS = 60 };

/* One node, as one family sees it. All values are lent. */
struct subject {
    const char *name;
    jv row, vendor, overrides;
    const char *upgrade_state; /* This is the family's key for it in `data.upgrade.states`, or "". */
};

/* These nodes have a resource that may only be left over. They are looked at again after `first_settled`. */
static struct map settling;
static double first_settled = INFINITY;

void health_update(void (*touch)(const char *node))
{
    if (vendors_update()) {
        each_row (it, table("node"))
            touch(it->key);
    }
    if (!size_of(vendors_all()))
        return;
    each_change (it, table("node"))
        touch(it->key);
    operands_update(touch);
    if (stage_time() < first_settled)
        return;
    each_entry (it, &settling)
        touch(it->key);
    map_clear(&settling, NULL);
    first_settled = INFINITY;
}

void health_forget(void)
{
    vendors_forget();
    operands_forget();
    map_clear(&settling, NULL);
    first_settled = INFINITY;
}

static const char *upgrade_state_of(jv vendor, jv row)
{
    const char *label = text_at(row, "labels", text_at(vendor, "upgrade", "keys", "state"));
    each_field (state, value, peek(vendor, "upgrade", "states")) {
        if (same_text(text_of(value), label))
            return text_of(state);
    }
    return "";
}

static bool is_being_upgraded(const struct subject *node)
{
    return is_among(node->upgrade_state, "cordon jobs eviction drain restart validation uncordon");
}

/* A failed upgrade explains why devices are not offered and operands crash, but not what a monitor has found. */
static const char *why_devices_may_lack(const struct subject *node)
{
    if (is_being_upgraded(node))
        return "its driver is being upgraded";
    return same_text(node->upgrade_state, "failed") ? "its driver's upgrade has failed" : NULL;
}

static jv label_safe(const char *type)
{
    char name[NAME_MOST_BYTES + 1] = "";
    size_t length = 0;
    for (; *type && length < NAME_MOST_BYTES; type++) {
        if (isalnum((unsigned char)*type) || (length && strchr(".-", *type)))
            name[length++] = *type;
        else if (length)
            name[length++] = '_';
    }
    while (length && !isalnum((unsigned char)name[length - 1]))
        name[--length] = '\0';
    return jv_string(length ? name : "Condition");
}

/* `found` has the signal's `kind`, `since` and `cause`, and maybe `pod`. If there is an `excuse`, a fault becomes a
 * note. */
static void add_signal(jv *signals, const struct subject *node, const char *name, jv found, jv verdict,
                       const char *excuse)
{
    jv signal = jv_copy(found);
    const char *cause = text_at(found, "cause");
    scoped jv phrase = signal_text(cause, strlen(cause), CAUSE_MOST_BYTES);
    bool excused = excuse && !same_text(text_at(verdict, "action"), "Note");
    put(&signal, label_safe(name), "name");
    put(&signal, copy_at(node->vendor, "name"), "family");
    put(&signal, excused ? jv_string("Note") : copy_at(verdict, "action"), "action");
    put(&signal, jv_number(excused ? 0 : number_at(verdict, "for")), "for");
    put(&signal, excused ? jv_string_fmt("expected, as %s: %s", excuse, text_of(phrase)) : jv_copy(phrase), "cause");
    if (excused)
        put(&signal, jv_true(), "expected");
    if (true_at(verdict, "monitor"))
        put(&signal, jv_true(), "monitor");
    push(signals, signal);
}

/* Rules take a signal that rigger has found for a condition that is True. */
static jv own_verdict(const struct subject *node, const char *name)
{
    scoped jv condition = object_of("status", jv_string("True"));
    return rules_verdict(peek(node->vendor, "signals"), node->overrides, name, condition);
}

static jv shortfall_cause(jv shortfall)
{
    const char *name = text_at(shortfall, "signal");
    const char *resource = *text_at(shortfall, "resource") ? text_at(shortfall, "resource") : "devices";
    const char *although = is_number(peek(shortfall, "pluginSince")) ? ", although its device plugin runs" : "";
    double has = number_at(shortfall, "has");
    double expected = number_at(shortfall, "expected");
    if (same_text(name, SIGNAL_FEWER))
        return jv_string_fmt("it has %.0f %s, where most nodes like it have %.0f", has, resource, expected);
    if (same_text(name, SIGNAL_MISSING))
        return jv_string_fmt("it offers %.0f %s, but %s %.0f", has, resource,
                             same_text(text_at(shortfall, "by"), "annotation")
                                 ? "its annotation " EXPECTED_DEVICES_ANNOTATION " says"
                                 : "its discovery labels say",
                             expected);
    if (expected == 0)
        return jv_string_fmt("it offers no GPU%s", although);
    return jv_string_fmt("only %.0f of its %.0f %s can be used%s", has, expected, resource, although);
}

/* When devices are partitioned or shared anew, the plugin restarts and offers them under another name. */
static bool may_be_left_over(const char *node, jv shortfall)
{
    double settled = number_at(shortfall, "pluginSince") + KUBELET_GRACE_SECONDS + STATUS_LAG_SECONDS;
    if (!true_at(shortfall, "besideOthers") || stage_time() >= settled)
        return false;
    map_add(&settling, node);
    first_settled = fmin(first_settled, settled);
    return true;
}

static void add_shortfall(jv *signals, const struct subject *node)
{
    jv shortfall = peek(node->row, "shortfalls", text_at(node->vendor, "name"));
    const char *name = text_at(shortfall, "signal");
    scoped jv verdict = is_number(peek(shortfall, "since")) ? own_verdict(node, name) : jv_null();
    if (is_null(verdict))
        return;
    if (true_at(shortfall, "doubtful"))
        value_replace(&verdict, object_of("action", jv_string("Note")));
    const char *kind = is_among(name, SIGNAL_MISSING " " SIGNAL_FEWER) ? "missing" : "allocatable";
    scoped jv found =
        object_of("kind", jv_string(kind), "since", copy_at(shortfall, "since"), "cause", shortfall_cause(shortfall));
    const char *excuse = why_devices_may_lack(node);
    if (!excuse && may_be_left_over(node->name, shortfall))
        excuse = "its device plugin has just restarted and offers other resources";
    add_signal(signals, node, name, found, verdict, excuse);
}

static void add_crash(jv *signals, const struct subject *node)
{
    scoped jv found = operands_lone_crash(node->name, node->vendor);
    scoped jv verdict = is_null(found) ? jv_null() : own_verdict(node, SIGNAL_CRASHING);
    if (is_null(verdict) || true_at(node->row, "notReady") ||
        health_data_selects(node->vendor, "paused", vendors_class_labels(text_at(node->row, "class"))))
        return;
    put(&found, jv_string("operand"), "kind");
    add_signal(signals, node, SIGNAL_CRASHING, found, verdict, why_devices_may_lack(node));
}

static jv condition_cause(const char *type, jv condition, jv verdict)
{
    scoped_buffer cause = {0};
    if (*text_at(verdict, "means"))
        buffer_printf(&cause, "%s: ", text_at(verdict, "means"));
    buffer_printf(&cause, "condition %s is %s", type, text_at(condition, "status"));
    if (*text_at(condition, "reason"))
        buffer_printf(&cause, " (%s)", text_at(condition, "reason"));
    if (*text_at(condition, "message"))
        buffer_printf(&cause, ": %s", text_at(condition, "message"));
    return jv_string(cause.bytes);
}

/* `told` has the types for which another of the node's families has given a signal already. */
static void add_conditions(jv *signals, const struct subject *node, jv *told)
{
    scoped jv types = sorted_keys(peek(node->row, "conditions"));
    each_item (type, types) {
        jv condition = peek(node->row, "conditions", text_of(type));
        scoped jv verdict = rules_verdict(peek(node->vendor, "signals"), node->overrides, text_of(type), condition);
        if (is_null(verdict) || has_text(*told, text_of(type)))
            continue;
        push(told, jv_copy(type));
        const char *excuse = is_being_upgraded(node) ? why_devices_may_lack(node) : NULL;
        if (!excuse && !true_at(verdict, "general") &&
            operands_driver_starts(node->name, text_at(node->vendor, "name")))
            excuse = "its driver is still starting";
        scoped jv found = object_of("kind", jv_string("condition"), "since", copy_at(condition, "since"), "cause",
                                    condition_cause(text_of(type), condition, verdict));
        add_signal(signals, node, text_of(type), found, verdict, excuse);
    }
}

static jv gravest_first(jv signals)
{
    static const char *const actions[] = {"Hold", "Reboot", "Restart", "Note", NULL};
    jv sorted = jv_array();
    for (const char *const *action = actions; *action; action++) {
        each_item (signal, signals) {
            if (same_text(text_at(signal, "action"), *action))
                push(&sorted, jv_copy(signal));
        }
    }
    return sorted;
}

bool health_may_have_signals(const char *node)
{
    struct span row = table_text(table("node"), node);
    return json_field(row, "conditions").at || json_field(row, "shortfalls").at || operands_any_crash(node);
}

jv health_signals(const char *node, jv node_row, jv overrides)
{
    if (is_null(peek(node_row, "conditions")) && is_null(peek(node_row, "shortfalls")) && !operands_any_crash(node))
        return jv_array();
    scoped jv signals = jv_array();
    scoped jv told = jv_array();
    each_item (vendor, vendors_all()) {
        if (is_null(peek(node_row, "shortfalls", text_at(vendor, "name"))) &&
            !vendor_has_node(vendor, peek(node_row, "devices"), text_at(node_row, "class")))
            continue;
        struct subject subject = {node, node_row, vendor, overrides, upgrade_state_of(vendor, node_row)};
        add_conditions(&signals, &subject, &told);
        add_shortfall(&signals, &subject);
        add_crash(&signals, &subject);
    }
    return gravest_first(signals);
}

const char *health_family(const char *node)
{
    struct span row = table_text(table("node"), node);
    scoped jv devices = json_at(row, "devices");
    scoped jv class = json_at(row, "class");
    each_item (vendor, vendors_all()) {
        if (row.at && vendor_has_node(vendor, devices, text_of(class)))
            return text_at(vendor, "name");
    }
    return NULL;
}

bool health_devices_whole(jv node_row)
{
    each_item (vendor, vendors_all()) {
        jv shortfall = peek(node_row, "shortfalls", text_at(vendor, "name"));
        if (!is_null(shortfall) && !true_at(shortfall, "doubtful"))
            return false;
        each_field (resource, amounts, peek(node_row, "devices")) {
            if (health_data_has_resource(vendor, text_of(resource)) &&
                number_at(amounts, "allocatable") < number_at(amounts, "capacity"))
                return false;
        }
    }
    return true;
}
