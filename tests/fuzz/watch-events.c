/* libFuzzer target: any text, as a watch or a list of any kind, gives rows that are JSON, and they go with the
 * reflector. The first byte picks the kind and the second where the text is cut in two. */
#include "common/stage/table.h"
#include "tests/fuzz/watch-families.h"
#include "watcher/cache.h"
#include "watcher/nodes.h"
#include "watcher/objects.h"
#include "watcher/pods.h"
#include "watcher/revisions.h"
#include "watcher/workloads.h"

#include <stdlib.h>

static const struct {
    const char *kind;
    const struct sink *sink;
    bool (*wants)(const struct scanned *object);
} targets[] = {
    {"Node", &node_sink, NULL},           {"Pod", &pod_sink, pod_is_operand},
    {"Pod", &pod_sink, pod_uses_devices}, {"ControllerRevision", &revision_sink, NULL},
    {"NVIDIADriver", &object_sink, NULL}, {"DaemonSet", &object_sink, NULL},
    {"Secret", &object_sink, NULL},       {"ResourceClaim", &object_sink, NULL},
};

static bool take_event(struct span line, void *reflector)
{
    return reflector_take_event(reflector, line);
}

static bool take_item(struct span text, void *reflector)
{
    struct scanned object = scan_object(text);
    cache_stage(reflector, &object);
    return true;
}

static void pour(struct reflector *reflector, bool as_list, const char *text, size_t length, size_t cut)
{
    struct splitter splitter = {.take = as_list ? take_item : take_event, .data = reflector};
    bool (*split)(struct splitter *, const char *, size_t) = as_list ? split_list : split_lines;
    if (split(&splitter, text, cut) && split(&splitter, text + cut, length - cut))
        jv_free(split_list_end(&splitter));
    splitter_reset(&splitter);
    cache_commit(reflector, false);
}

static void check_rows(bool none_left)
{
    each_entry (named, table_all()) {
        struct table *rows = named->value;
        each_row (it, rows) {
            scoped jv row = json_value(table_text(rows, it->key));
            if (none_left || !is_object(row))
                abort();
        }
        table_settle(rows);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    load_families();
    if (size < 2)
        return 0;
    size_t choice = data[0] % (sizeof targets / sizeof *targets);
    struct watch_spec *watch = all_watch_specs;
    while (!same_text(watch->kind->name, targets[choice].kind))
        watch = watch->next;
    watch->reflector = reflector_open(&(struct reflector){.kind = watch->kind,
                                                          .sink = targets[choice].sink,
                                                          .wants = targets[choice].wants,
                                                          .scope = watch->scope,
                                                          .busy = true});
    size_t length = size - 2;
    watch->reflector->state = REFLECTOR_WATCHING;
    /* The second time, the objects are known already, and the watcher takes its short cuts. */
    for (int round = 0; round < 2; round++)
        pour(watch->reflector, false, (const char *)data + 2, length, length * data[1] / UINT8_MAX);
    watch->reflector->state = REFLECTOR_LISTING;
    pour(watch->reflector, true, (const char *)data + 2, length, length * data[1] / UINT8_MAX);
    nodes_settle();
    check_rows(false);
    reflector_close(watch->reflector);
    watch->reflector = NULL;
    workloads_settle();
    check_rows(true);
    return 0;
}
