/* Each part is parsed by itself, because most are the same in all pods of a DaemonSet or Job, and so are parsed once.
 */
#include "watcher/pod-trim.h"

#include "common/program/options.h"

struct trimming {
    struct buffer text; /* of the list that is being trimmed */
    jv variables;
    bool keeps_signs; /* Under --workloads, any variable, volume or annotation may be a sign that it uses a device. */
};

typedef void add_item(struct trimming *, struct span item);

static void add_separator(struct buffer *text)
{
    char last = text->bytes[text->length - 1];
    buffer_add(text, ",", last != '{' && last != '[');
}

static void add_name(struct buffer *text, const char *name)
{
    add_separator(text);
    buffer_add_text(text, "\"");
    buffer_add_text(text, name);
    buffer_add_text(text, "\":");
}

static void add_field(struct buffer *text, const char *name, struct span value)
{
    if (!value.at)
        return;
    add_name(text, name);
    buffer_add(text, value.at, value.length);
}

/* Adds a list, with what `add` makes of each of its items. */
static void add_list(struct trimming *trimming, struct span items, add_item *add)
{
    buffer_add_text(&trimming->text, "[");
    for (struct span item; json_next_item(&items, &item);)
        add(trimming, item);
    buffer_add_text(&trimming->text, "]");
}

static void add_whole_item(struct trimming *trimming, struct span item)
{
    add_separator(&trimming->text);
    buffer_add(&trimming->text, item.at, item.length);
}

static void add_variable(struct trimming *trimming, struct span variable)
{
    struct span name = scan_unquote(json_field(variable, "name"));
    bool wanted = trimming->keeps_signs;
    each_item (listed, trimming->variables)
        wanted |= span_is(name, text_of(listed));
    if (wanted)
        add_whole_item(trimming, variable);
}

static void add_volume(struct trimming *trimming, struct span volume)
{
    if (trimming->keeps_signs || span_mentions(volume, "\"emptyDir\"") || span_mentions(volume, "\"/dev/"))
        add_whole_item(trimming, volume);
}

static void add_container(struct trimming *trimming, struct span container)
{
    struct span found[5];
    scan_fields(container, NAMES("name", "image", "restartPolicy", "resources", "env"), found);
    add_separator(&trimming->text);
    buffer_add_text(&trimming->text, "{");
    add_field(&trimming->text, "name", found[0]);
    add_field(&trimming->text, "image", found[1]);
    add_field(&trimming->text, "restartPolicy", found[2]);
    if (span_mentions(found[3], "/"))
        add_field(&trimming->text, "resources", found[3]);
    if (found[4].at) {
        add_name(&trimming->text, "env");
        add_list(trimming, found[4], add_variable);
    }
    buffer_add_text(&trimming->text, "}");
}

static void add_container_status(struct trimming *trimming, struct span status)
{
    const char *const *names = NAMES("name", "ready", "started", "restartCount", "state", "lastState");
    struct span found[6];
    scan_fields(status, names, found);
    add_separator(&trimming->text);
    buffer_add_text(&trimming->text, "{");
    for (size_t i = 0; names[i]; i++)
        add_field(&trimming->text, names[i], found[i]);
    buffer_add_text(&trimming->text, "}");
}

static void put_part(jv *object, const char *name, struct span text)
{
    if (text.at)
        put(object, json_value_recent(text), name);
}

static void put_list(jv *object, const char *name, struct trimming *trimming, struct span items, add_item *add)
{
    if (!items.at)
        return;
    trimming->text.length = 0;
    add_list(trimming, items, add);
    put_part(object, name, (struct span){trimming->text.bytes, trimming->text.length});
}

static jv metadata_of(const struct trimming *trimming, const struct scanned *pod)
{
    jv metadata = object_of("name", json_value(pod->name), "uid", json_value(pod->uid));
    put_part(&metadata, "creationTimestamp", pod->created);
    put_part(&metadata, "deletionTimestamp", pod->deleted);
    put_part(&metadata, "ownerReferences", pod->owners);
    put_part(&metadata, "namespace", pod->namespace_name);
    put_part(&metadata, "labels", pod->labels);
    if (trimming->keeps_signs || span_mentions(pod->annotations, "\"" MIRROR_ANNOTATION "\""))
        put_part(&metadata, "annotations", pod->annotations);
    return metadata;
}

static jv spec_of(struct trimming *trimming, const struct scanned *pod, bool of_daemonset)
{
    enum { NODE, RUNTIME, CLAIMS, AFFINITY, SELECTOR, TOLERATIONS, CONTAINERS, INIT, VOLUMES, COUNT };
    const char *const *names = NAMES("nodeName", "runtimeClassName", "resourceClaims", "affinity", "nodeSelector",
                                     "tolerations", "containers", "initContainers", "volumes");
    struct span found[COUNT];
    scan_fields(pod->spec, names, found);
    /* Affinity only tells where a pod is meant to go, and a DaemonSet's pod comes back whatever it tolerates. */
    if (scan_unquote(found[NODE]).length || !of_daemonset)
        found[AFFINITY] = (struct span){0};
    found[of_daemonset ? TOLERATIONS : SELECTOR] = (struct span){0};
    jv spec = jv_object();
    for (size_t i = 0; i < CONTAINERS; i++)
        put_part(&spec, names[i], found[i]);
    put_list(&spec, names[CONTAINERS], trimming, found[CONTAINERS], add_container);
    put_list(&spec, names[INIT], trimming, found[INIT], add_container);
    put_list(&spec, names[VOLUMES], trimming, found[VOLUMES], add_volume);
    return spec;
}

static jv status_of(struct trimming *trimming, const struct scanned *pod)
{
    enum { CONTAINERS = 5, INIT, COUNT };
    const char *const *names = NAMES("phase", "startTime", "conditions", "resourceClaimStatuses",
                                     "extendedResourceClaimStatus", "containerStatuses", "initContainerStatuses");
    struct span found[COUNT];
    scan_fields(pod->status, names, found);
    jv status = jv_object();
    for (size_t i = 0; i < CONTAINERS; i++)
        put_part(&status, names[i], found[i]);
    put_list(&status, names[CONTAINERS], trimming, found[CONTAINERS], add_container_status);
    put_list(&status, names[INIT], trimming, found[INIT], add_container_status);
    return status;
}

jv pod_parse_trimmed(const struct scanned *pod, jv variables)
{
    struct trimming trimming = {.variables = variables, .keeps_signs = option_on("workloads")};
    bool of_daemonset = span_is(json_field(scan_controller(pod), "kind"), "\"DaemonSet\"");
    jv trimmed = object_of("metadata", metadata_of(&trimming, pod));
    put(&trimmed, spec_of(&trimming, pod, of_daemonset), "spec");
    put(&trimmed, status_of(&trimming, pod), "status");
    buffer_free(&trimming.text);
    return trimmed;
}
