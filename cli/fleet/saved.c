#include "cli/fleet/saved.h"

#include "cli/lib/inventory.h"
#include "cli/lib/saved-fleet.h"
#include "cli/lib/source.h"
#include "common/base/files.h"
#include "common/format/manifest-files.h"
#include "common/format/yaml.h"

#include <sys/stat.h>

/* Returns the snapshot that the file holds, null if it holds something else, or an error. */
static jv snapshot_in(const char *path)
{
    const char *again = same_text(path, "-") ? "/dev/stdin" : path; /* This leaves stdin unread for the watcher. */
    scoped jv alone = JV_ARRAY(jv_string(path));
    scoped_buffer text = {0};
    struct stat about;
    if (stat(again, &about) != 0 || !S_ISREG(about.st_mode) || source_is_recording(alone))
        return jv_null();
    scoped jv error = file_read(&text, again);
    if (failed(error) || !text.bytes || !strstr(text.bytes, "Snapshot") || !strstr(text.bytes, "fleet.rigger/"))
        return value_take(&error);
    scoped jv name = manifest_name(path);
    scoped jv documents = yaml_parse(text_of(name), text.bytes, text.length, YAML_PLAIN);
    each_item (document, documents) {
        if (saved_fleet_is(peek(document, "value")))
            return size_of(documents) == 1
                       ? copy_at(document, "value")
                       : fail("%s: a snapshot must be the only document in its file", text_of(name));
    }
    return failed(documents) ? value_take(&documents) : jv_null();
}

static void put_all(struct snapshot *rows, const char *table, jv members)
{
    each_field (key, row, members)
        snapshot_put(rows, table, text_of(key), row);
}

static jv restore(struct snapshot *rows, jv document)
{
    scoped jv nodes = saved_fleet_nodes(document);
    if (failed(nodes))
        return value_take(&nodes);
    if (!is_object(peek(document, "inventory")))
        return fail("it does not have the nodes' GPUs; take it again with `rigger snapshot`");
    each_field (name, node, nodes) {
        scoped jv offer = inventory_offer_of(node);
        snapshot_put(rows, "offer", text_of(name), offer);
    }
    scoped jv pods = saved_fleet_pods(document);
    put_all(rows, "node", nodes);
    put_all(rows, "request", pods);
    put_all(rows, "object", peek(document, "objects"));
    each_field (table, members, peek(document, "inventory"))
        put_all(rows, text_of(table), members);
    return jv_true();
}

jv saved_read(struct snapshot *rows, jv paths)
{
    each_item (path, paths) {
        scoped jv document = snapshot_in(text_of(path));
        if (is_null(document))
            continue;
        if (failed(document))
            return value_take(&document);
        scoped jv name = manifest_name(text_of(path));
        scoped jv result = size_of(paths) == 1 ? restore(rows, document) : fail("a snapshot goes with no other --from");
        return failed(result) ? value_error(text_of(name), result) : jv_true();
    }
    return jv_false();
}
