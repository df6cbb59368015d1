#include "watcher/pod-trim.h"

#include "common/program/options.h"

struct trimming {
    struct buffer text;
    jv variables;
    bool keeps_signs; /* Under --workloads, any variable, volume or annotation may be a sign that it uses a device. */
};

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

/* Adds a list, with what `add_item` makes of each of its items. */
static void add_list(struct trimming *trimming, const char *name, struct span items,
                     void (*add_item)(struct trimming *, struct span item))
{
    if (!items.at)
        return;
    add_name(&trimming->text, name);
    buffer_add_text(&trimming->text, "[");
    for (struct span item; json_next_item(&items, &item);)
        add_item(trimming, item);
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
    add_list(trimming, "env", found[4], add_variable);
    buffer_add_text(&trimming->text, "}");
}

static void add_metadata(struct trimming *trimming, const struct scanned *pod)
{
    struct buffer *text = &trimming->text;
    buffer_add_text(text, "\"metadata\":{");
    add_field(text, "creationTimestamp", pod->created);
    add_field(text, "deletionTimestamp", pod->deleted);
    add_field(text, "ownerReferences", pod->owners);
    add_field(text, "name", pod->name);
    add_field(text, "namespace", pod->namespace_name);
    add_field(text, "uid", pod->uid);
    add_field(text, "labels", pod->labels);
    if (trimming->keeps_signs || span_mentions(pod->annotations, "\"" MIRROR_ANNOTATION "\""))
        add_field(text, "annotations", pod->annotations);
    buffer_add_text(text, "}");
}

static void add_spec(struct trimming *trimming, const struct scanned *pod, bool of_daemonset)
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
    buffer_add_text(&trimming->text, ",\"spec\":{");
    for (size_t i = 0; i < CONTAINERS; i++)
        add_field(&trimming->text, names[i], found[i]);
    add_list(trimming, names[CONTAINERS], found[CONTAINERS], add_container);
    add_list(trimming, names[INIT], found[INIT], add_container);
    add_list(trimming, names[VOLUMES], found[VOLUMES], add_volume);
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

static void add_status(struct trimming *trimming, const struct scanned *pod)
{
    enum { CONTAINERS = 5, INIT, COUNT };
    const char *const *names = NAMES("phase", "startTime", "conditions", "resourceClaimStatuses",
                                     "extendedResourceClaimStatus", "containerStatuses", "initContainerStatuses");
    struct span found[COUNT];
    scan_fields(pod->status, names, found);
    buffer_add_text(&trimming->text, ",\"status\":{");
    for (size_t i = 0; i < CONTAINERS; i++)
        add_field(&trimming->text, names[i], found[i]);
    add_list(trimming, names[CONTAINERS], found[CONTAINERS], add_container_status);
    add_list(trimming, names[INIT], found[INIT], add_container_status);
    buffer_add_text(&trimming->text, "}");
}

jv pod_parse_trimmed(const struct scanned *pod, jv variables)
{
    struct trimming trimming = {.variables = variables, .keeps_signs = option_on("workloads")};
    buffer_add_text(&trimming.text, "{");
    add_metadata(&trimming, pod);
    add_spec(&trimming, pod, span_is(json_field(scan_controller(pod), "kind"), "\"DaemonSet\""));
    add_status(&trimming, pod);
    buffer_add_text(&trimming.text, "}");
    jv parsed = json_value((struct span){trimming.text.bytes, trimming.text.length});
    buffer_free(&trimming.text);
    return parsed;
}
