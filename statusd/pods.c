/* Pods that agree on owner, revision, readiness and all but the random end of their name are one cohort, which holds
 * what their rows share. A healthy pod adds only that end and its node's name. */
#include "statusd/pods.h"

#include "common/map.h"

#include <stdlib.h>
#include <string.h>

enum { PODS_NAMED = 3, ENDING_BYTES = 5 };

struct pod {
    char ending[ENDING_BYTES + 1];
    char *own; /* a JSON object: the fields that are not shared */
};

struct cohort {
    struct cohort *next;   /* with the same stem */
    const char *id, *stem; /* its keys in `cohorts` and `stems` */
    char *owner_uid, *revision;
    bool ready;
    jv shared;
    struct pod *pods; /* in the order of their endings */
    size_t count, room;
};

static struct map cohorts; /* all that they agree on, to struct cohort */
static struct map stems;   /* the start of a key, to its first cohort */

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
        if (wanted(field)) {
            buffer_printf(out, "%s\"%.*s\":%.*s", separator, (int)field.length, field.at, (int)value.length, value.at);
            separator = ",";
        }
    }
    buffer_add_text(out, "}");
}

static struct cohort *cohort_for(const char *stem, const char *owner_uid, struct span row)
{
    scoped jv revision = json_at(json_field(row, "labels"), "controller-revision-hash");
    bool ready = span_is(json_field(row, "ready"), "true");
    scoped jv id = jv_string_fmt("%s %s %s %d", stem, owner_uid, text_of(revision), ready);
    struct entry *entry = map_add(&cohorts, text_of(id));
    if (entry->value)
        return entry->value;
    scoped_buffer shared = {0};
    add_fields(&shared, row, is_shared);
    struct entry *kin = map_add(&stems, stem);
    struct cohort *cohort = allocate(sizeof *cohort);
    *cohort = (struct cohort){
        .next = kin->value,
        .id = entry->key,
        .stem = kin->key,
        .owner_uid = copy_text(owner_uid),
        .revision = copy_text(text_of(revision)),
        .ready = ready,
        .shared = json_value((struct span){shared.bytes, shared.length}),
    };
    entry->value = kin->value = cohort;
    return cohort;
}

static void cohort_free(struct cohort *cohort)
{
    struct entry *kin = map_find(&stems, cohort->stem);
    struct cohort *before = kin->value;
    if (before == cohort) {
        kin->value = cohort->next;
    } else {
        while (before->next != cohort)
            before = before->next;
        before->next = cohort->next;
    }
    if (!kin->value)
        map_remove(&stems, cohort->stem);
    map_remove(&cohorts, cohort->id);
    jv_free(cohort->shared);
    free(cohort->owner_uid);
    free(cohort->revision);
    free(cohort->pods);
    free(cohort);
}

static size_t place_of(const struct cohort *cohort, const char *ending)
{
    size_t low = 0;
    for (size_t high = cohort->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(cohort->pods[middle].ending, ending) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void join(struct cohort *cohort, const char *ending, struct span row)
{
    if (cohort->count == cohort->room) {
        cohort->room += cohort->room / 4 + 4;
        cohort->pods = reallocate(cohort->pods, cohort->room * sizeof(struct pod));
    }
    bool healthy = cohort->ready && !span_is(json_field(row, "deleting"), "true");
    scoped_buffer own = {0};
    add_fields(&own, row, healthy ? is_node : is_own);
    size_t place = place_of(cohort, ending);
    struct pod *pod = cohort->pods + place;
    memmove(pod + 1, pod, (cohort->count++ - place) * sizeof *pod);
    *pod = (struct pod){.own = copy_text(own.bytes)};
    memcpy(pod->ending, ending, strlen(ending) + 1);
}

static void leave(const char *stem, const char *ending, void (*touched)(const char *owner_uid))
{
    for (struct cohort *cohort = map_get(&stems, stem); cohort; cohort = cohort->next) {
        size_t place = place_of(cohort, ending);
        struct pod *pod = cohort->pods + place;
        if (place == cohort->count || !same_text(pod->ending, ending))
            continue;
        touched(cohort->owner_uid);
        free(pod->own);
        memmove(pod, pod + 1, (--cohort->count - place) * sizeof *pod);
        if (cohort->count == 0)
            cohort_free(cohort);
        return;
    }
}

void pods_update(const char *key, struct span row, void (*touched)(const char *owner_uid))
{
    const char *ending = key + (strlen(key) > ENDING_BYTES ? strlen(key) - ENDING_BYTES : 0);
    char *stem = copy_bytes(key, (size_t)(ending - key));
    leave(stem, ending, touched);
    scoped jv owner = json_at(row, "owner");
    if (same_text(text_at(owner, "kind"), "DaemonSet")) {
        join(cohort_for(stem, text_at(owner, "uid"), row), ending, row);
        touched(text_at(owner, "uid"));
    }
    free(stem);
}

static struct span own_text(const struct pod *pod)
{
    return (struct span){pod->own, strlen(pod->own)};
}

/* `rows` is by the pod's key. */
static void add_first_rows(jv *rows, const struct cohort *cohort)
{
    for (size_t i = 0; i < cohort->count && i < PODS_NAMED; i++) {
        scoped jv key = jv_string_fmt("%s%s", cohort->stem, cohort->pods[i].ending);
        scoped jv own = json_value(own_text(&cohort->pods[i]));
        const char *slash = strchr(text_of(key), '/');
        jv row = jv_copy(cohort->shared);
        put(&row, jv_string(slash ? slash + 1 : text_of(key)), "name");
        put(&row, jv_string("Running"), "phase"); /* as every ready pod is; another has its own */
        each_field (field, value, own)
            put(&row, jv_copy(value), text_of(field));
        put(rows, row, text_of(key));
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

jv pods_summary(const char *owner_uid, const char *revision, bool with_nodes)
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
        if (same_text(cohort->revision, revision))
            current += (double)cohort->count;
        else if (*revision) /* until the revision is known, no pod is called outdated */
            add_first_rows(&outdated, cohort);
    }
    jv summary = object_of("count", jv_number(count), "ready", jv_number(ready), "current", jv_number(current),
                           "troubled", first_rows(troubled), "outdated", first_rows(outdated));
    if (with_nodes)
        put(&summary, sorted_keys(nodes), "nodes");
    return summary;
}
