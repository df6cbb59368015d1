#include "reconciler/upgrade/templates.h"

#include <stdlib.h>

#include "common/base/map.h"
#include "common/format/placement.h"
#include "common/stage/template-hash.h"

static const char *const CONTAINER_LISTS[] = {"initContainers", "containers"};
enum { LISTS_OF_CONTAINERS = sizeof CONTAINER_LISTS / sizeof *CONTAINER_LISTS };

struct kept_template {
    const struct family *family;
    bool placed;
    jv facts;
    char text[];
};

static struct map templates;

static void template_free(void *value)
{
    if (value)
        jv_free(((struct kept_template *)value)->facts);
    free(value);
}

bool templates_set(const char *key, const struct family *family, struct span daemonset)
{
    struct span text = json_field(json_field(daemonset, "spec"), "template");
    const struct kept_template *before = map_get(&templates, key);
    if (before ? span_is(text, before->text) : !text.at)
        return false;
    template_free(map_remove(&templates, key));
    if (!text.at)
        return true;
    struct kept_template *template = map_add(&templates, key)->value = allocate(sizeof *template + text.length + 1);
    template->family = family;
    template->placed = json_field(json_field(json_field(daemonset, "metadata"), "annotations"), PLACED_ANNOTATION).at;
    template->facts = jv_null();
    memcpy(template->text, text.at, text.length);
    return true;
}

jv template_digest(const struct family *family, jv template)
{
    for (size_t i = 0; i < LISTS_OF_CONTAINERS; i++)
        each_item (container, peek(template, "spec", CONTAINER_LISTS[i]))
            each_item (variable, peek(container, "env"))
                if (same_text(text_at(variable, "name"), text_at(family->upgrade, "digest")) &&
                    *text_at(variable, "value"))
                    return copy_at(variable, "value");
    return jv_null();
}

jv template_version(jv template)
{
    const char *image = text_at(peek_item(peek(template, "spec", "containers"), 0), "image");
    const char *name = strrchr(image, '/'), *tag = strchr(name ? name : image, ':');
    return jv_string_fmt("%.128s", tag ? tag + 1 : image);
}

/* The driver's own image comes first. Its ServiceAccount may have pull secrets too. */
static jv images_of(jv pod)
{
    static const char *const fields[] = {"imagePullSecrets", "serviceAccountName"};
    scoped jv seen = jv_array();
    jv containers = jv_array();
    for (size_t i = LISTS_OF_CONTAINERS; i > 0; i--) {
        each_item (container, peek(pod, CONTAINER_LISTS[i - 1])) {
            if (has_text(seen, text_at(container, "image")))
                continue;
            jv item = object_of("name", copy_at(container, "name"), "image", copy_at(container, "image"));
            if (is_string(peek(container, "imagePullPolicy")))
                put(&item, copy_at(container, "imagePullPolicy"), "imagePullPolicy");
            push(&containers, item);
            push(&seen, copy_at(container, "image"));
        }
    }
    jv images = object_of("containers", containers);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (size_of(peek(pod, fields[i])))
            put(&images, copy_at(pod, fields[i]), fields[i]);
    return images;
}

jv template_facts(const char *key)
{
    struct kept_template *kept = map_get(&templates, key);
    if (kept && is_null(kept->facts)) {
        scoped jv template = json_parse(kept->text, strlen(kept->text));
        kept->facts = object_of("hash", template_hash(template, kept->placed, kept->family->row), "digest",
                                template_digest(kept->family, template), "version", template_version(template),
                                "images", images_of(peek(template, "spec")));
    }
    return kept ? kept->facts : jv_null();
}

void templates_forget(void)
{
    map_clear(&templates, template_free);
}
