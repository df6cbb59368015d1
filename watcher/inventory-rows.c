#include "watcher/inventory-rows.h"

#include "common/format/quantity.h"

#include <math.h>

#define REQUIRED "requiredDuringSchedulingIgnoredDuringExecution"

enum { MESSAGE_MOST = 600 };

/* Consumes the value, and leaves it out if it is null, false or empty. */
static void put_if_set(jv *row, const char *name, jv value)
{
    if (is_true(value) || is_number(value) || size_of(value))
        put(row, value, name);
    else
        jv_free(value);
}

static jv amounts_of(struct span quantities)
{
    scoped jv written = json_value(quantities);
    jv amounts = jv_object();
    each_field (name, quantity, written)
        put(&amounts, jv_number(number_of(quantity_value(quantity))), text_of(name));
    return amounts;
}

static struct span condition_of(struct span conditions, const char *quoted_type)
{
    for (struct span condition; json_next_item(&conditions, &condition);) {
        if (span_is(json_field(condition, "type"), quoted_type))
            return condition;
    }
    return (struct span){0};
}

void offer_row(struct buffer *row, const struct scanned *node)
{
    struct span spec[2], status[3];
    scan_fields(node->spec, NAMES("taints", "unschedulable"), spec);
    scan_fields(node->status, NAMES("capacity", "allocatable", "conditions"), status);
    struct span ready = condition_of(status[2], "\"Ready\"");
    scoped jv facts = object_of("capacity", amounts_of(status[0]), "allocatable", amounts_of(status[1]));
    put_if_set(&facts, "taints", json_value(spec[0]));
    put_if_set(&facts, "unschedulable", json_value(spec[1]));
    put_if_set(&facts, "notReady", jv_bool(ready.at && !span_is(json_field(ready, "status"), "\"True\"")));
    json_write(row, facts);
    row->length--; /* This removes the closing brace. The labels are many, so they are copied and not parsed. */
    buffer_add_text(row, ",\"labels\":");
    size_t start = row->length;
    buffer_add(row, node->labels.at ? node->labels.at : "{}", node->labels.at ? node->labels.length : 2);
    for (char *newline = row->bytes + start; (newline = strchr(newline, '\n'));)
        *newline = ' ';
    buffer_add_text(row, "}");
}

/* Returns the containers with only the fields that pod_amount reads, and adds the names of their resources. */
static jv bare_containers(struct span containers, jv *names)
{
    jv bare = jv_array();
    for (struct span container, fields[2]; json_next_item(&containers, &container);) {
        scan_fields(container, NAMES("resources", "restartPolicy"), fields);
        jv resources = json_value(fields[0]);
        each_field (side, quantities, resources) {
            each_field (name, quantity, quantities)
                put(names, jv_true(), text_of(name));
        }
        push(&bare, object_of("resources", resources, "restartPolicy", json_value(fields[1])));
    }
    return bare;
}

/* A request for the whole pod replaces the sum of its containers', and the overhead comes on top of either. */
static jv requests_of(struct span containers, struct span init_containers, struct span of_pod, struct span overhead)
{
    scoped jv names = jv_object();
    scoped jv spec = object_of("containers", bare_containers(containers, &names));
    put(&spec, bare_containers(init_containers, &names), "initContainers");
    jv requests = amounts_of(json_field(of_pod, "requests"));
    each_field (name, unused, names) {
        double amount = pod_amount(spec, "requests", text_of(name));
        if (amount > 0 && is_null(peek_field(requests, name)))
            put(&requests, jv_number(amount), text_of(name));
    }
    scoped jv extra = amounts_of(overhead);
    each_field (name, amount, extra)
        put(&requests, jv_number(number_of(peek_field(requests, name)) + number_of(amount)), text_of(name));
    return requests;
}

/* Returns the `reason` and the start of the `message` of a status, a condition or a container's state. */
static jv explanation(struct span object)
{
    struct span fields[2];
    scan_fields(object, NAMES("reason", "message"), fields);
    jv result = jv_object();
    put_if_set(&result, "reason", json_string(fields[0]));
    scoped jv message = json_string(fields[1]);
    put_if_set(&result, "message", jv_string_sized(text_of(message), (int)fmin(size_of(message), MESSAGE_MOST)));
    return result;
}

/* While one container holds the pod up, the others only say that it is initializing. */
static jv waiting_container(struct span statuses)
{
    for (struct span status; json_next_item(&statuses, &status);) {
        struct span waiting = json_field(json_field(status, "state"), "waiting");
        if (!waiting.at || span_is(json_field(waiting, "reason"), "\"PodInitializing\""))
            continue;
        jv result = explanation(waiting);
        put(&result, json_at(status, "name"), "container");
        return result;
    }
    return jv_null();
}

static jv claims_of(struct span wanted, struct span made)
{
    scoped jv entries = json_value(wanted);
    scoped jv statuses = json_value(made);
    jv claims = jv_array();
    each_item (entry, entries) {
        jv claim = jv_object();
        bool is_needed = true;
        put_if_set(&claim, "claim", copy_at(entry, "resourceClaimName"));
        put_if_set(&claim, "template", copy_at(entry, "resourceClaimTemplateName"));
        each_item (status, statuses) {
            if (!same(peek(status, "name"), peek(entry, "name")))
                continue;
            put_if_set(&claim, "claim", copy_at(status, "resourceClaimName"));
            is_needed = *text_at(claim, "claim"); /* A status without a name says that the pod needs no claim. */
        }
        if (is_needed)
            push(&claims, claim);
        else
            jv_free(claim);
    }
    return claims;
}

/* Adds what decides where a pod may go, for one that has no node yet. */
static void add_constraints(jv *row, struct span spec_text, struct span status)
{
    scoped jv spec = json_value(spec_text);
    put_if_set(row, "nodeSelector", copy_at(spec, "nodeSelector"));
    put_if_set(row, "nodeAffinity", copy_at(spec, "affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms"));
    put_if_set(row, "tolerations", copy_at(spec, "tolerations"));
    put_if_set(row, "gates", copy_at(spec, "schedulingGates"));
    put_if_set(row, "schedulerName", copy_at(spec, "schedulerName"));
    put_if_set(row, "nominated", json_at(status, "nominatedNodeName"));
    put_if_set(row, "scheduler", explanation(condition_of(json_field(status, "conditions"), "\"PodScheduled\"")));
}

static void add_state(jv *row, const struct scanned *pod, bool has_claims)
{
    struct span status[4];
    scan_fields(pod->status, NAMES("phase", "conditions", "initContainerStatuses", "containerStatuses"), status);
    put_if_set(row, "phase", json_value(status[0]));
    bool ready = span_is(json_field(condition_of(status[1], "\"Ready\""), "status"), "\"True\"");
    put_if_set(row, "ready", jv_bool(ready));
    if (span_is(status[0], "\"Failed\""))
        put_if_set(row, "failure", explanation(pod->status));
    for (int i = 3; i >= 2 && !ready; i--)
        put_if_set(row, "waiting", waiting_container(status[i]));
    if (has_claims)
        put_if_set(row, "extendedClaim",
                   json_at(json_field(pod->status, "extendedResourceClaimStatus"), "resourceClaimName"));
}

void request_row(struct buffer *row, const struct scanned *pod)
{
    struct span spec[6];
    scan_fields(pod->spec, NAMES("containers", "initContainers", "resources", "overhead", "nodeName", "resourceClaims"),
                spec);
    scoped jv facts = object_of("requests", requests_of(spec[0], spec[1], spec[2], spec[3]));
    put_if_set(&facts, "node", json_value(spec[4]));
    if (!*text_at(facts, "node"))
        add_constraints(&facts, pod->spec, pod->status);
    if (spec[5].at)
        put_if_set(&facts, "claims", claims_of(spec[5], json_field(pod->status, "resourceClaimStatuses")));
    if (span_mentions(pod->whole, "\"deletionTimestamp\"") &&
        scan_unquote(json_field(pod->metadata, "deletionTimestamp")).at)
        put(&facts, jv_true(), "deleting");
    add_state(&facts, pod, span_mentions(pod->status, "\"extendedResourceClaimStatus\""));
    json_write(row, facts);
}

/* An attribute is an object with one field, which is named for its type. The driver's own domain may be left out. */
static jv plain_attributes(jv attributes, const char *driver)
{
    scoped jv domain = jv_string_fmt("%s/", driver);
    jv plain = jv_object();
    each_field (name, attribute, attributes) {
        const char *key = text_of(name) + (starts_with(text_of(name), text_of(domain)) ? size_of(domain) : 0);
        each_field (type, value, attribute)
            put(&plain, jv_copy(value), key);
    }
    return plain;
}

void slice_row(struct buffer *row, const struct scanned *slice)
{
    scoped jv spec = json_value(slice->spec);
    scoped jv devices = jv_array();
    each_item (written, peek(spec, "devices")) {
        jv fields = is_object(peek(written, "basic")) ? peek(written, "basic") : written; /* v1beta1 has `basic`. */
        jv device = object_of("name", copy_at(written, "name"), "attributes",
                              plain_attributes(peek(fields, "attributes"), text_at(spec, "driver")));
        put_if_set(&device, "node", copy_at(fields, "nodeName"));
        put_if_set(&device, "taints", copy_at(fields, "taints"));
        put_if_set(&device, "overlaps", jv_bool(size_of(peek(fields, "consumesCounters")) > 0));
        put_if_set(&device, "shared", copy_at(fields, "allowMultipleAllocations"));
        push(&devices, device);
    }
    scoped jv facts = object_of("driver", copy_at(spec, "driver"), "pool", copy_at(spec, "pool", "name"), "generation",
                                jv_number(number_at(spec, "pool", "generation")), "devices", value_take(&devices));
    put_if_set(&facts, "node", copy_at(spec, "nodeName"));
    json_write(row, facts);
}

static jv expressions_of(jv selectors)
{
    jv expressions = jv_array();
    each_item (selector, selectors)
        push(&expressions, jv_string(text_at(selector, "cel", "expression")));
    return expressions;
}

static jv device_request(jv written)
{
    jv fields = is_object(peek(written, "exactly")) ? peek(written, "exactly") : written; /* v1beta1 has none. */
    jv request = object_of("count", jv_number(fmax(1, number_at(fields, "count"))));
    put_if_set(&request, "class", copy_at(fields, "deviceClassName"));
    put_if_set(&request, "all", jv_bool(same_text(text_at(fields, "allocationMode"), "All")));
    put_if_set(&request, "selectors", expressions_of(peek(fields, "selectors")));
    put_if_set(&request, "adminAccess", copy_at(fields, "adminAccess"));
    put_if_set(&request, "tolerations", copy_at(fields, "tolerations"));
    scoped jv choices = jv_array();
    each_item (choice, peek(written, "firstAvailable"))
        push(&choices, copy_at(choice, "deviceClassName"));
    put_if_set(&request, "choices", value_take(&choices));
    return request;
}

void claim_row(struct buffer *row, const struct scanned *claim)
{
    scoped jv spec = json_value(claim->spec);
    scoped jv allocation = json_at(claim->status, "allocation");
    scoped jv requests = jv_array();
    each_item (request, peek(spec, "devices", "requests"))
        push(&requests, device_request(request));
    scoped jv held = jv_array();
    each_item (result, peek(allocation, "devices", "results")) {
        if (!true_at(result, "adminAccess"))
            push(&held, jv_string_fmt("%s/%s/%s", text_at(result, "driver"), text_at(result, "pool"),
                                      text_at(result, "device")));
    }
    scoped jv facts = object_of("requests", value_take(&requests));
    put_if_set(&facts, "constrained", jv_bool(size_of(peek(spec, "devices", "constraints")) > 0));
    put_if_set(&facts, "allocated", jv_bool(is_object(allocation)));
    put_if_set(&facts, "devices", value_take(&held));
    put_if_set(&facts, "nodeAffinity", copy_at(allocation, "nodeSelector", "nodeSelectorTerms"));
    json_write(row, facts);
}

void class_row(struct buffer *row, const struct scanned *class)
{
    scoped jv spec = json_value(class->spec);
    scoped jv facts = object_of("selectors", expressions_of(peek(spec, "selectors")));
    put_if_set(&facts, "resource", copy_at(spec, "extendedResourceName"));
    json_write(row, facts);
}
