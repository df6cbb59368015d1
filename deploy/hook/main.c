/* rigger-hook: what the chart runs before an upgrade and before an uninstall, as the image has no kubectl.
 * It writes rigger's own CRDs and deletes the GPUCluster; only on request does it delete the CRDs. */
#include "common/api/api.h"
#include "common/files.h"
#include "common/log.h"
#include "common/loop.h"
#include "common/options.h"
#include "common/yaml.h"

#include <glob.h>
#include <poll.h>

#define CRD_PATH "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/%s"
#define GPU_CLUSTER_PATH "/apis/nvidia.com/v1alpha1/gpuclusters/gpu-cluster"

enum { NOT_FOUND = 404, LOOK_EVERY_MS = 250 };

static jv or_die(const char *context, jv result)
{
    if (!failed(result))
        return result;
    value_replace(&result, value_error(context, result));
    log_error(result);
    jv_free(result);
    die(EXIT_REFUSED, "stopped there; it is safe to run this again");
}

/* Adds the CRDs whose API group names the family. */
static void add_crds(jv *crds, const char *family)
{
    scoped jv folder = or_die("the CRDs", data_find("deploy/crds"));
    scoped jv pattern = jv_string_fmt("%s/*.yaml", text_of(folder));
    glob_t files;
    if (glob(text_of(pattern), 0, NULL, &files) != 0)
        die(EXIT_REFUSED, "%s holds no CRD", text_of(folder));
    for (size_t i = 0; i < files.gl_pathc; i++) {
        scoped jv documents = or_die("the CRDs", yaml_read(files.gl_pathv[i], YAML_PLAIN));
        jv crd = peek(peek_item(documents, 0), "value");
        scoped jv domains = jv_string_split(copy_at(crd, "spec", "group"), jv_string("."));
        if (has_text(domains, family))
            push(crds, jv_copy(crd));
    }
    globfree(&files);
}

static jv chosen_crds(void)
{
    jv crds = jv_array();
    each_item (family, option("families"))
        add_crds(&crds, text_of(family));
    return crds;
}

/* The answer to a request without a body, or null if there is no such object. */
static jv ask(const char *method, const char *path)
{
    int status = 0;
    scoped jv answer = api_ask(method, path, NULL, jv_null(), &status);
    return status == NOT_FOUND ? jv_null() : or_die(path, value_take(&answer));
}

static void await(const char *path, bool (*done)(jv object), const char *otherwise)
{
    double deadline = steady_now() + option_number("timeout");
    for (;;) {
        scoped jv object = ask("GET", path);
        if (done(object))
            return;
        if (steady_now() > deadline)
            die(EXIT_REFUSED, "%s: %s", path, otherwise);
        poll(NULL, 0, LOOK_EVERY_MS);
    }
}

static bool is_established(jv crd)
{
    each_item (condition, peek(crd, "status", "conditions")) {
        if (same_text(text_at(condition, "type"), "Established"))
            return same_text(text_at(condition, "status"), "True");
    }
    return false;
}

static void apply_crds(void)
{
    scoped jv crds = chosen_crds();
    each_item (crd, crds) {
        const char *name = text_at(crd, "metadata", "name");
        scoped jv path = jv_string_fmt(CRD_PATH, name);
        scoped jv request = jv_string_fmt("%s?fieldManager=rigger&force=true", text_of(path));
        jv_free(or_die(name, api_ask("PATCH", text_of(request), API_APPLY, crd, NULL)));
        await(text_of(path), is_established, "the API server does not serve it; see its conditions");
        log_line("applied %s", name);
    }
}

static void delete_and_await(const char *path, const char *otherwise)
{
    scoped jv answer = ask("DELETE", path);
    if (!is_null(answer)) {
        await(path, is_null, otherwise);
        log_line("deleted %s", path);
    }
}

static void delete_crds(void)
{
    scoped jv crds = chosen_crds();
    each_item (crd, crds) {
        /* ComputeDomains have finalizers that only the DRA driver lifts, and it is gone by now. */
        if (!same_text(text_at(crd, "spec", "group"), "resource.nvidia.com")) {
            scoped jv path = jv_string_fmt(CRD_PATH, text_at(crd, "metadata", "name"));
            delete_and_await(text_of(path), "still there; look for a finalizer on the resources of this kind");
        }
    }
}

static void uninstall(void)
{
    if (has_text(option("families"), "nvidia")) {
        delete_and_await(GPU_CLUSTER_PATH, "still there; rigger lifts its finalizer once the operands that hold "
                                           "claims are gone, so see that rigger runs and that those pods can end");
    }
    if (option_on("delete-crds"))
        delete_crds();
}

int main(int argc, char **argv)
{
    static const struct flag flags[] = {
        {"delete-crds", 0, FLAG_SWITCH, NULL, NULL, "uninstall: also delete the CRDs, and so all their resources"},
        {"timeout", 0, FLAG_DURATION, "TIME", "5m", "how long to wait for each object"},
        {0},
    };
    static const struct usage usage = {
        .name = "hook",
        .arguments = "crds | uninstall",
        .about = "Prepares the cluster for an upgrade or an uninstall of rigger. `crds` applies this version's CRDs.\n"
                 "`uninstall` deletes the GPUCluster and waits, while rigger is still there to lift its finalizer.",
        .examples = "  rigger hook crds --families nvidia\n  rigger hook uninstall --families nvidia",
        .flags = flags,
        .shown = "families kubeconfig context",
    };
    options_parse(&usage, argc, argv);
    const char *verb = size_of(option_arguments()) == 1 ? text_of(peek_item(option_arguments(), 0)) : "";
    void (*run)(void) = same_text(verb, "crds") ? apply_crds : same_text(verb, "uninstall") ? uninstall : NULL;
    if (run == NULL)
        die(EXIT_USAGE, "say either crds or uninstall");
    jv_free(or_die("the cluster", api_open()));
    run();
    return EXIT_DONE;
}
