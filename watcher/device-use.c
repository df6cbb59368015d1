#include "watcher/device-use.h"

#include "common/program/options.h"
#include "watcher/family.h"

#include <string.h>

/* The Container Device Interface reserves the annotations that start like this for naming devices. */
#define CDI_ANNOTATIONS "cdi.k8s.io/"

static bool mentions_any(struct span text, const char *dotted_path)
{
    scoped jv patterns = families_gather(dotted_path);
    each_item (pattern, patterns)
        if (text.at && memmem(text.at, text.length, text_of(pattern), strcspn(text_of(pattern), "*")))
            return true;
    return false;
}

bool device_use_possible(const struct scanned *pod)
{
    return json_field(pod->spec, "runtimeClassName").at || mentions_any(pod->spec, "data.deviceUse.variables") ||
           mentions_any(pod->spec, "data.deviceUse.hostPaths") || mentions_any(pod->spec, "data.upgrade.mounts") ||
           span_mentions(pod->whole, CDI_ANNOTATIONS);
}

static bool is_listed(const char *dotted_path, const char *text)
{
    scoped jv patterns = *text ? families_gather(dotted_path) : jv_null();
    return patterns_match(patterns, (struct span){text, strlen(text)});
}

static jv sign_in_variables(jv containers)
{
    each_item (container, containers) {
        each_item (variable, peek(container, "env")) {
            bool set = *text_at(variable, "value") || is_object(peek(variable, "valueFrom"));
            if (set && is_listed("data.deviceUse.variables", text_at(variable, "name")) &&
                !is_listed("data.deviceUse.offValues", text_at(variable, "value")))
                return jv_string_fmt("the variable %s", text_at(variable, "name"));
        }
    }
    return jv_null();
}

static jv sign_of(jv pod)
{
    jv spec = peek(pod, "spec");
    if (is_listed("data.deviceUse.runtimeClasses", text_at(spec, "runtimeClassName")))
        return jv_string_fmt("runtimeClassName %s", text_at(spec, "runtimeClassName"));
    each_item (volume, peek(spec, "volumes"))
        if (is_listed("data.deviceUse.hostPaths", text_at(volume, "hostPath", "path")))
            return jv_string_fmt("the hostPath %s", text_at(volume, "hostPath", "path"));
    each_field (key, value, peek(pod, "metadata", "annotations"))
        if (starts_with(text_of(key), CDI_ANNOTATIONS) && is_listed("data.deviceUse.cdiDevices", text_of(value)))
            return jv_string_fmt("the annotation %s", text_of(key));
    jv sign = sign_in_variables(peek(spec, "containers"));
    return is_null(sign) ? sign_in_variables(peek(spec, "initContainers")) : sign;
}

/* Adds those patterns of the families' `data.upgrade.mounts` that a path of the host in the pod matches. */
static void note_mounts(jv *row, jv spec)
{
    static jv patterns;
    if (failed(patterns))
        patterns = families_gather("data.upgrade.mounts");
    scoped jv found = jv_null();
    each_item (volume, peek(spec, "volumes")) {
        const char *path = text_at(volume, "hostPath", "path");
        each_item (pattern, starts_with(path, "/dev/") ? patterns : jv_null()) {
            scoped jv one = JV_ARRAY(jv_copy(pattern));
            if (patterns_match(one, (struct span){path, strlen(path)}) && !has_text(found, text_of(pattern)))
                push(&found, jv_copy(pattern));
        }
    }
    if (!is_null(found))
        put(row, value_take(&found), "mounts");
}

void device_use_note(jv *row, jv pod)
{
    note_mounts(row, peek(pod, "spec"));
    if (!option_on("workloads"))
        return;
    jv sign = sign_of(pod);
    if (is_string(sign))
        put(row, sign, "deviceSign");
    if (*text_at(pod, "spec", "runtimeClassName"))
        put(row, copy_at(pod, "spec", "runtimeClassName"), "runtimeClass");
}
