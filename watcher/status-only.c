#include "watcher/status-only.h"

#include "common/base/fingerprint.h"
#include "watcher/family.h"

static bool reads_status_elsewhere(const struct watch_spec *watch)
{
    each_field (field, value, watch->entry) {
        const char *expression = text_at(value, "$jq");
        if (!same_text(text_of(field), "statusSummary") &&
            (strstr(expression, "status") || strstr(expression, "resourceVersion") ||
             strstr(expression, "managedFields")))
            return true;
    }
    return watch->purpose == FOR_RESOURCES || *text_at(watch->scope, "fieldSelector") ||
           !is_null(peek(watch->entry, "keepIf"));
}

static uint64_t fingerprint_span(struct span text)
{
    return fingerprint_bytes(text.at, text.length);
}

/* Of those who write the status, only the name counts. The server sorts the entries by time, so their order does
 * not. */
static uint64_t fingerprint_managers(struct span entries)
{
    uint64_t sum = 0;
    for (struct span entry; json_next_item(&entries, &entry);) {
        struct span found[2];
        scan_fields(entry, NAMES("manager", "subresource"), found);
        sum += fingerprint_span(span_is(found[1], "\"status\"") ? found[0] : entry);
    }
    return sum;
}

static uint64_t fingerprint_fields(struct span object, const char *left_out, const char *also_left_out)
{
    uint64_t fingerprint = 0;
    for (struct span key, value; json_next(&object, &key, &value);) {
        if (!span_is(key, left_out) && !span_is(key, also_left_out))
            fingerprint += fingerprint_both(fingerprint_span(key), fingerprint_span(value));
    }
    return fingerprint;
}

uint64_t status_only_fingerprint(const struct reflector *reflector, const struct scanned *object)
{
    uint64_t watches = 0;
    for (const struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        if (!watch->reflector || watch->kind != reflector->kind)
            continue;
        if (reads_status_elsewhere(watch))
            return 0;
        watches = fingerprint_both(watches, (uintptr_t)watch);
    }
    const uint64_t parts[] = {watches, fingerprint_fields(object->whole, "metadata", "status"),
                              fingerprint_fields(object->metadata, "resourceVersion", "managedFields"),
                              fingerprint_managers(json_field(object->metadata, "managedFields"))};
    return fingerprint_bytes(parts, sizeof parts);
}
