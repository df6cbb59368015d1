/* Pods that agree on their owner, revision and readiness form a cohort. The cohort holds the fields that their rows
 * share, so a healthy pod adds only its key and its node's name. */
#include "statusd/pods.h"

#include "common/base/map.h"
#include "common/format/placement.h"
#include "common/format/pod-state.h"

#include <stdlib.h>
#include <string.h>

enum { PODS_NAMED = 3 };

struct pod {
    const char *key; /* This points into `cohort_of_pod`. */
    char *own;       /* This is a JSON object with the fields that are not shared. */
};

struct cohort {
    const char *id; /* This is its key in `cohorts`. */
    char *owner_uid, *revision;
    bool ready;
    jv shared;
    struct pod *pods; /* They are sorted by key. */
    size_t count, room;
};

static struct map cohorts;       /* This maps all that a cohort's pods agree on to the struct cohort. */
static struct map cohort_of_pod; /* This maps a pod's key to its struct cohort. */

static bool is_shared(struct span field)
{
    return span_is(field, "labels") || span_is(field, "owner") || span_is(field, "image") || span_is(field, "env") ||
           span_is(field, "namespace") || span_is(field, "ready");
}

static bool is_own(struct span field)
{
    return !is_shared(field);
}

static bool is_node(struct span field)
{
    return span_is(field, "node");
}

static void add_fields(struct buffer *out, struct span row, bool (*wanted)(struct span field))
{
    const char *separator = "";
    struct span field;
    struct span value;
    buffer_add_text(out, "{");
    while (json_next(&row, &field, &value)) {
        if (field.at && wanted(field)) {
            buffer_add_text(out, separator);
            buffer_add(out, field.at - 1, (size_t)(value.at - field.at) + 1 + value.length);
            separator = ",";
        }
    }
    buffer_add_text(out, "}");
}

static struct cohort *cohort_for(const char *owner_uid, struct span row)
{
    scoped jv revision = json_at(json_field(row, "labels"), REVISION_LABEL);
    bool ready = span_is(json_field(row, "ready"), "true");
    scoped jv id = jv_string_fmt("%s %s %d", owner_uid, text_of(revision), ready);
    struct entry *entry = map_add(&cohorts, text_of(id));
    if (entry->value)
        return entry->value;
    scoped_buffer shared = {0};
    add_fields(&shared, row, is_shared);
    struct cohort *cohort = allocate(sizeof *cohort);
    *cohort = (struct cohort){
        .id = entry->key,
        .owner_uid = copy_text(owner_uid),
        .revision = copy_text(text_of(revision)),
        .ready = ready,
        .shared = json_value((struct span){shared.bytes, shared.length}),
    };
    entry->value = cohort;
    return cohort;
}

static void cohort_free(struct cohort *cohort)
{
    map_remove(&cohorts, cohort->id);
    jv_free(cohort->shared);
    free(cohort->owner_uid);
    free(cohort->revision);
    free(cohort->pods);
    free(cohort);
}

static size_t place_of(const struct cohort *cohort, const char *key)
{
    size_t low = 0;
    for (size_t high = cohort->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(cohort->pods[middle].key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void join(struct cohort *cohort, const char *key, struct span row)
{
    if (cohort->count == cohort->room) {
        cohort->room += cohort->room / 4 + 4;
        cohort->pods = reallocate(cohort->pods, cohort->room * sizeof(struct pod));
    }
    bool healthy = cohort->ready && !span_is(json_field(row, "deleting"), "true");
    scoped_buffer own = {0};
    add_fields(&own, row, healthy ? is_node : is_own);
    size_t place = place_of(cohort, key);
    struct pod *pod = cohort->pods + place;
    memmove(pod + 1, pod, (cohort->count++ - place) * sizeof *pod);
    struct entry *entry = map_add(&cohort_of_pod, key);
    entry->value = cohort;
    *pod = (struct pod){.key = entry->key, .own = copy_text(own.bytes)};
}

static void leave(struct cohort *cohort, const char *key)
{
    size_t place = place_of(cohort, key);
    struct pod *pod = cohort->pods + place;
    free(pod->own);
    memmove(pod, pod + 1, (--cohort->count - place) * sizeof *pod);
    map_remove(&cohort_of_pod, key);
    if (cohort->count == 0)
        cohort_free(cohort);
}

void pods_update(const char *key, struct span row, void (*touched)(const char *owner_uid))
{
    struct cohort *former = map_get(&cohort_of_pod, key);
    if (former) {
        touched(former->owner_uid);
        leave(former, key);
    }
    struct span owner = json_field(row, "owner");
    if (span_is(json_field(owner, "kind"), "\"DaemonSet\"")) {
        scoped jv uid = json_string(json_field(owner, "uid"));
        join(cohort_for(text_of(uid), row), key, row);
        touched(text_of(uid));
    }
}

static struct span own_text(const struct pod *pod)
{
    return (struct span){pod->own, strlen(pod->own)};
}

/* Adds the rows of the cohort's first pods to `rows`, by their keys. */
static void add_first_rows(jv *rows, const struct cohort *cohort)
{
    for (size_t i = 0; i < cohort->count && i < PODS_NAMED; i++) {
        const char *key = cohort->pods[i].key;
        scoped jv own = json_value(own_text(&cohort->pods[i]));
        const char *slash = strchr(key, '/');
        jv row = jv_copy(cohort->shared);
        put(&row, jv_string(slash ? slash + 1 : key), "name");
        put(&row, jv_string("Running"), "phase"); /* Every ready pod is running, and any other has its own phase. */
        each_field (field, value, own)
            put(&row, jv_copy(value), text_of(field));
        put(rows, row, key);
    }
}

static jv first_rows(jv by_key)
{
    scoped jv keys = sorted_keys(by_key);
    jv rows = jv_array();
    for (int i = 0; i < size_of(keys) && i < PODS_NAMED; i++)
        push(&rows, copy_at(by_key, text_of(peek_item(keys, i))));
    return rows;
}

static void add_node_names(jv *nodes, const struct cohort *cohort)
{
    for (size_t i = 0; i < cohort->count; i++) {
        struct span own = own_text(&cohort->pods[i]);
        scoped jv node = json_at(own, "node");
        if (size_of(node) > 0 && !span_is(json_field(own, "unbound"), "true"))
            put(nodes, jv_true(), text_of(node));
    }
}

jv pods_summary(const char *owner_uid, jv revisions, bool with_nodes)
{
    scoped jv troubled = jv_object();
    scoped jv outdated = jv_object();
    scoped jv nodes = jv_object();
    double count = 0;
    double ready = 0;
    double current = 0;
    each_entry (entry, &cohorts) {
        const struct cohort *cohort = entry->value;
        if (!same_text(cohort->owner_uid, owner_uid))
            continue;
        if (with_nodes)
            add_node_names(&nodes, cohort);
        count += (double)cohort->count;
        if (cohort->ready)
            ready += (double)cohort->count;
        else
            add_first_rows(&troubled, cohort);
        if (revision_is_current(revisions, cohort->revision))
            current += (double)cohort->count;
        else if (is_object(revisions)) /* Until the revision is known, no pod is called outdated. */
            add_first_rows(&outdated, cohort);
    }
    jv summary = object_of("count", jv_number(count), "ready", jv_number(ready), "current", jv_number(current),
                           "troubled", first_rows(troubled), "outdated", first_rows(outdated));
    if (with_nodes)
        put(&summary, sorted_keys(nodes), "nodes");
    return summary;
}
