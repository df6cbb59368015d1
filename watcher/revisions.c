#include "watcher/revisions.h"
#include "common/base/index.h"
#include "common/format/placement.h"
#include "common/stage/table.h"
#include <stdlib.h>

struct revision {
    jv owner, hash, template;
    double number;
};

static struct map revisions;
static struct index by_owner;

static jv describe_template(struct span data)
{
    scoped jv template = json_at(json_field(data, "spec"), "template");
    if (!is_object(template))
        return jv_null();
    return object_of("fingerprint", template_fingerprint(template), "tolerations",
                     copy_at(template, "spec", "tolerations"));
}

static void *read_revision(const struct reflector *reflector, const char *key, const struct scanned *scanned)
{
    (void)reflector, (void)key;
    struct span top[2];
    scan_fields(scanned->whole, NAMES("revision", "data"), top);
    scoped jv owner = json_value(scan_controller(scanned));
    scoped jv labels = json_value(scanned->labels);
    scoped jv number = json_value(top[0]);
    if (!same_text(text_at(owner, "kind"), "DaemonSet"))
        return NULL;
    struct revision *revision = allocate(sizeof *revision);
    *revision = (struct revision){copy_at(owner, "uid"), copy_at(labels, REVISION_LABEL), describe_template(top[1]),
                                  number_of(number)};
    return revision;
}

static void discard(void *item)
{
    struct revision *revision = item;
    jv_free(revision->owner);
    jv_free(revision->hash);
    jv_free(revision->template);
    free(revision);
}

static void publish(const char *owner)
{
    const struct revision *newest = NULL;
    scoped jv templates = jv_object();
    for (size_t i = 0; i < index_count(&by_owner, owner); i++) {
        const struct revision *revision = map_get(&revisions, index_member(&by_owner, owner, i));
        if (!newest || revision->number > newest->number)
            newest = revision;
        if (is_object(revision->template))
            put(&templates, jv_copy(revision->template), text_of(revision->hash));
    }
    scoped jv row = newest ? object_of("hash", jv_copy(newest->hash)) : jv_null();
    if (size_of(templates))
        put(&row, value_take(&templates), "templates");
    table_put(table("revision"), owner, row);
}

/* A NULL item removes. */
static void store(const struct reflector *reflector, const char *key, void *item)
{
    (void)reflector;
    struct revision *before = map_remove(&revisions, key);
    const struct revision *revision = item;
    index_set(&by_owner, key, revision ? text_of(revision->owner) : NULL);
    if (revision) {
        map_add(&revisions, key)->value = item;
        publish(text_of(revision->owner));
    }
    if (before) {
        publish(text_of(before->owner));
        discard(before);
    }
}

static void forget(const struct reflector *reflector, const char *key)
{
    store(reflector, key, NULL);
}

const struct sink revision_sink = {.read = read_revision, .store = store, .forget = forget, .discard = discard};
