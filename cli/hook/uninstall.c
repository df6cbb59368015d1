#include "cli/hook/uninstall.h"

#include "cli/hook/await.h"
#include "cli/hook/crds.h"
#include "cli/release/daemonsets.h"
#include "cli/release/family.h"
#include "cli/release/pods.h"
#include "cli/release/release.h"
#include "cli/release/report.h"
#include "cli/release/request.h"
#include "cli/release/resources.h"
#include "common/api/api.h"
#include "common/program/log.h"
#include "common/program/options.h"
#include "common/stage/object.h"

static void refuse_while_gpu_pods_run(const char *namespace_name)
{
    scoped jv daemonsets = daemonsets_list(namespace_name);
    scoped jv pods = pods_survey(daemonsets);
    scoped jv nodes = sorted_keys(peek(pods, "gpu"));
    scoped jv names = jv_array();
    each_item (node, nodes)
        each_item (pod, peek(pods, "gpu", text_of(node)))
            push(&names, jv_string_fmt("%s on %s", text_of(pod), text_of(node)));
    if (!size_of(names))
        return;
    scoped jv some = report_some(names);
    log_line("an uninstall would take the GPU stack from under these pods: %s", text_of(some));
    log_line("let them end and uninstall again, or set the chart's value rigger.uninstall.force=true; before any "
             "`helm upgrade`, Helm now needs `helm rollback RELEASE REVISION` to the release's last revision");
    die(EXIT_REFUSED, "refused (nothing was changed)");
}

/* Gives the API path of the resource that an item of `uninstall.deleteFirst` names. */
static jv path_of(jv file, jv target)
{
    scoped jv kind = jv_null();
    each_item (entry, peek(file, "resources")) {
        if (same(peek(entry, "kind"), peek(target, "kind")))
            value_replace(&kind, jv_copy(entry));
    }
    if (is_array(peek(kind, "apiVersion")))
        put(&kind, jv_copy(peek_item(peek(kind, "apiVersion"), 0)), "apiVersion");
    return or_die(text_at(target, "kind"), api_path(kind, NULL, text_at(target, "name"), NULL));
}

static void delete_resource(jv file, jv target)
{
    scoped jv path = path_of(file, target);
    scoped jv resource = request("GET", text_of(path), NULL, jv_null());
    if (is_null(resource))
        return;
    if (object_paused(resource) && size_of(peek(resource, "metadata", "finalizers")) &&
        !same_text(text_at(resource, "metadata", "annotations", PAUSE_ANNOTATION), RELEASED))
        die(EXIT_REFUSED,
            "%s/%s is paused, so rigger would never lift its finalizer; remove its annotation " PAUSE_ANNOTATION
            " (nothing was changed)",
            text_at(target, "kind"), text_at(target, "name"));
    scoped jv uids = JV_ARRAY(copy_at(resource, "metadata", "uid"));
    resources_resume(uids);
    delete_and_await(text_of(path), "still there; rigger lifts its finalizer once the operands that hold "
                                    "claims are gone, so see that rigger runs and that those pods can end");
}

/* Only a rigger that runs and is not paused lifts the finalizers of these resources, so this comes before
 * the release. */
static void delete_first(void)
{
    each_item (family, option("families")) {
        scoped jv file = family_file(text_of(family));
        each_item (target, peek(file, "uninstall", "deleteFirst"))
            delete_resource(file, target);
    }
}

void uninstall(void)
{
    const char *namespace_name = *option_text("namespace") ? option_text("namespace") : NULL;
    bool has_drivers = size_of(family_resource_kinds()) > 0;
    if (has_drivers && !option_on("force"))
        refuse_while_gpu_pods_run(namespace_name);
    delete_first();
    if (has_drivers)
        release_drivers(namespace_name, false);
    if (option_on("delete-crds"))
        crds_delete();
}
