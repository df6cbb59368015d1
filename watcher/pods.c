/* Projects a Pod into its row. docs/dev/bus.md says what each field means. */
#include "watcher/pods.h"
#include "common/format/placement.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "watcher/device-use.h"
#include "watcher/family.h"
#include "watcher/nodes.h"
#include "watcher/pod-status.h"
#include "watcher/pod-trim.h"
#include "watcher/signal-times.h"
#include <stdlib.h>
#include <string.h>

struct pod_row {
    jv text, node;
};

static struct index by_node;

void pods_start(void)
{
    /* In all other fields, the pods of one DaemonSet or Job are mostly alike. */
    static const char *const own[] = {"name",       "uid",           "node",   "created", "started",
                                      "readySince", "crashingSince", "claims", NULL};
    table("pod")->own_fields = own;
}

const struct index *pods_by_node(void)
{
    return &by_node;
}

bool pod_is_operand(const struct scanned *pod)
{
    struct span controller = scan_controller(pod);
    return !controller.at || span_is(json_field(controller, "kind"), "\"DaemonSet\"");
}

static bool asks_for_devices(struct span containers)
{
    struct span container;
    while (json_next_item(&containers, &container)) {
        struct span resources = json_field(container, "resources");
        if (resources.at && memchr(resources.at, '/', resources.length))
            return true;
    }
    return false;
}

bool pod_uses_devices(const struct scanned *pod)
{
    struct span spec[3];
    struct span claim;
    scan_fields(pod->spec, NAMES("containers", "initContainers", "resourceClaims"), spec);
    return asks_for_devices(spec[0]) || asks_for_devices(spec[1]) || json_next_item(&spec[2], &claim) ||
           device_use_possible(pod);
}

/* Consumes the value, and leaves it out if it is null, false, zero or empty. */
static void put_if_set(jv *row, const char *name, jv value)
{
    if (is_true(value) || size_of(value) || number_of(value) != 0)
        put(row, value, name);
    else
        jv_free(value);
}

static jv seconds_of(jv timestamp)
{
    return jv_number(unix_time(text_of(timestamp)));
}

static jv joined(jv object, const char *first, const char *second)
{
    jv all = jv_array();
    each_item (item, peek(object, first))
        push(&all, jv_copy(item));
    each_item (item, peek(object, second))
        push(&all, jv_copy(item));
    return all;
}

/* The DaemonSet controller pins a pod to its node by affinity, and leaves the binding to the scheduler. */
static jv intended_node(jv spec)
{
    jv required = peek(spec, "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution");
    each_item (term, peek(required, "nodeSelectorTerms")) {
        each_item (match, peek(term, "matchFields")) {
            if (same_text(text_at(match, "key"), "metadata.name") && same_text(text_at(match, "operator"), "In"))
                return peek_item(peek(match, "values"), 0);
        }
    }
    return jv_null();
}

static void add_metadata(jv *row, jv pod)
{
    jv metadata = peek(pod, "metadata");
    jv owner = object_controller(pod);
    put_if_set(row, "name", copy_at(metadata, "name"));
    put_if_set(row, "namespace", copy_at(metadata, "namespace"));
    put_if_set(row, "uid", copy_at(metadata, "uid"));
    put_if_set(row, "labels", copy_at(metadata, "labels"));
    put_if_set(row, "created", seconds_of(peek(metadata, "creationTimestamp")));
    put_if_set(row, "deleting", jv_bool(!is_null(peek(metadata, "deletionTimestamp"))));
    put_if_set(row, "mirror", jv_bool(!is_null(peek(metadata, "annotations", MIRROR_ANNOTATION))));
    if (!is_null(owner))
        put_if_set(
            row, "owner",
            object_of("kind", copy_at(owner, "kind"), "name", copy_at(owner, "name"), "uid", copy_at(owner, "uid")));
    put_if_set(row, "node", copy_at(pod, "spec", "nodeName"));
    if (!*text_at(*row, "node") && same_text(text_at(owner, "kind"), "DaemonSet")) {
        put_if_set(row, "node", jv_copy(intended_node(peek(pod, "spec"))));
        put_if_set(row, "unbound", jv_true());
    }
}

/* Lends the names of the environment variables that the families want in a pod's row. */
static jv named_variables(void)
{
    static jv named;
    if (failed(named))
        named = families_gather("pods.env");
    return named;
}

static void add_containers(jv *row, jv spec)
{
    scoped jv containers = joined(spec, "initContainers", "containers");
    scoped jv env = jv_object();
    scoped jv resources = jv_object();
    each_item (container, containers) {
        each_item (variable, peek(container, "env")) {
            const char *name = text_at(variable, "name");
            if (has_text(named_variables(), name) && is_null(peek(env, name)))
                put_if_set(&env, name, copy_at(variable, "value"));
        }
        each_field (side, amounts, peek(container, "resources")) {
            each_field (name, amount, amounts)
                put_if_set(&resources, text_of(name), jv_bool(strchr(text_of(name), '/') != NULL));
        }
    }
    put_if_set(row, "image", copy_at(peek_item(peek(spec, "containers"), 0), "image"));
    put_if_set(row, "env", value_take(&env));
    put_if_set(row, "resources", sorted_keys(resources));
    each_item (volume, peek(spec, "volumes"))
        put_if_set(row, "emptyDir", jv_bool(!is_null(peek(volume, "emptyDir"))));
}

static jv claims_of(jv pod)
{
    scoped jv names = jv_object();
    each_item (claim, peek(pod, "spec", "resourceClaims"))
        put(&names, jv_true(), text_at(claim, "resourceClaimName"));
    each_item (claim, peek(pod, "status", "resourceClaimStatuses"))
        put(&names, jv_true(), text_at(claim, "resourceClaimName"));
    put(&names, jv_true(), text_at(pod, "status", "extendedResourceClaimStatus", "resourceClaimName"));
    drop(&names, "");
    return sorted_keys(names);
}

/* Adds the fields that decide whether an evicted pod's successor lands on the same node. */
static void add_rescheduling(jv *row, jv spec)
{
    if (same_text(text_at(*row, "owner", "kind"), "DaemonSet")) {
        if (size_of(peek(*row, "resources")) || size_of(peek(*row, "claims")))
            put_if_set(row, "selects", sorted_keys(peek(spec, "nodeSelector")));
        return;
    }
    scoped jv cordon =
        object_of("key", jv_string("node.kubernetes.io/unschedulable"), "effect", jv_string("NoSchedule"));
    each_item (toleration, peek(spec, "tolerations"))
        put_if_set(row, "toleratesCordon", jv_bool(toleration_matches(toleration, cordon)));
}

static void add_status(jv *row, jv spec, jv status)
{
    scoped jv fields = pod_status_fields(spec, status);
    each_field (name, value, fields)
        put_if_set(row, text_of(name), jv_copy(value));
}

static void *read_pod(const struct reflector *reflector, const char *key, const struct scanned *scanned)
{
    (void)reflector, (void)key;
    scoped jv object = pod_parse_trimmed(scanned, named_variables());
    scoped jv row = jv_object();
    add_metadata(&row, object);
    add_containers(&row, peek(object, "spec"));
    add_status(&row, peek(object, "spec"), peek(object, "status"));
    if (*text_at(row, "labels", "rigger/task"))
        put_if_set(&row, "pulled", jv_bool(pod_has_images(peek(object, "spec"), peek(object, "status"))));
    put_if_set(&row, "claims", claims_of(object));
    add_rescheduling(&row, peek(object, "spec"));
    device_use_note(&row, object);
    struct pod_row *pod = allocate(sizeof *pod);
    *pod = (struct pod_row){json_text(row), copy_at(row, "node")};
    return pod;
}

static void discard(void *item)
{
    struct pod_row *pod = item;
    jv_free(pod->text);
    jv_free(pod->node);
    free(pod);
}

static void store(const struct reflector *reflector, const char *key, void *item)
{
    (void)reflector;
    const struct pod_row *pod = item;
    table_put_text(table("pod"), key, span_of_string(pod->text));
    index_set(&by_node, key, is_string(pod->node) ? text_of(pod->node) : NULL);
    node_note_pod(index_group(&by_node, key));
    signal_times_follow_pod(key);
    discard(item);
}

static void forget(const struct reflector *reflector, const char *key)
{
    (void)reflector;
    table_put(table("pod"), key, jv_null());
    node_note_pod(index_group(&by_node, key));
    signal_times_follow_pod(key);
    index_set(&by_node, key, NULL);
}

const struct sink pod_sink = {.read = read_pod, .store = store, .forget = forget, .discard = discard};
