#include "watcher/object-text.h"

void scan_fields(struct span object, const char *const *names, struct span *values)
{
    int missing = 0;
    for (; names[missing]; missing++)
        values[missing] = (struct span){0};
    struct span key;
    struct span value;
    if (!object.length || *object.at == '[')
        return;
    while (missing && json_next(&object, &key, &value)) {
        for (int i = 0; names[i]; i++) {
            if (!values[i].at && key.length && *key.at == *names[i] && span_is(key, names[i])) {
                values[i] = value;
                missing--;
            }
        }
    }
}

struct scanned scan_object(struct span text)
{
    struct span top[3];
    struct span meta[9];
    scan_fields(text, NAMES("metadata", "spec", "status"), top);
    scan_fields(top[0],
                NAMES("name", "namespace", "uid", "resourceVersion", "labels", "annotations", "ownerReferences",
                      "creationTimestamp", "deletionTimestamp"),
                meta);
    return (struct scanned){.whole = text,
                            .metadata = top[0],
                            .spec = top[1],
                            .status = top[2],
                            .name = meta[0],
                            .namespace_name = meta[1],
                            .uid = meta[2],
                            .version = meta[3],
                            .labels = meta[4],
                            .annotations = meta[5],
                            .owners = meta[6],
                            .created = meta[7],
                            .deleted = meta[8]};
}

struct span scan_controller(const struct scanned *object)
{
    for (struct span owners = object->owners, owner; json_next_item(&owners, &owner);) {
        if (span_is(json_field(owner, "controller"), "true"))
            return owner;
    }
    return (struct span){0};
}

struct span scan_unquote(struct span value)
{
    if (value.length < 2 || *value.at != '"')
        return (struct span){0};
    return (struct span){value.at + 1, value.length - 2};
}
