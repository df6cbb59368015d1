#include "cli/hook/leases.h"

#include "cli/release/family.h"
#include "cli/release/request.h"
#include "common/api/api.h"
#include "common/program/log.h"
#include "common/program/options.h"

#include <math.h>

/* Gives the Leases that exist, by their API paths. */
static jv read_leases(void)
{
    jv leases = jv_object();
    each_item (family, option("families")) {
        scoped jv file = family_file(text_of(family));
        if (!*text_at(file, "lease"))
            continue;
        scoped jv path =
            api_namespaced_path("coordination.k8s.io/v1", "leases", api_namespace(), text_at(file, "lease"));
        scoped jv lease = request("GET", text_of(path), NULL, jv_null());
        if (!is_null(lease))
            put(&leases, jv_copy(lease), text_of(path));
    }
    return leases;
}

/* Helm takes rigger's roles away before its pod ends, so the Lease usually still names that pod. As a standby would,
 * this waits for one term, and needs no clock in common with the holder. */
static void await_term(jv leases)
{
    double seconds = 0;
    each_field (path, lease, leases)
        if (*text_at(lease, "spec", "holderIdentity"))
            seconds = fmax(seconds, number_at(lease, "spec", "leaseDurationSeconds"));
    wait_seconds(seconds);
}

void leases_delete(void)
{
    if (!*api_namespace())
        return;
    scoped jv before = read_leases();
    await_term(before);
    scoped jv after = read_leases();
    each_field (path, lease, after) {
        if (!same(lease, peek(before, text_of(path)))) {
            log_line("kept %s, which %s still holds", text_of(path), text_at(lease, "spec", "holderIdentity"));
            continue;
        }
        scoped jv options =
            object_of("preconditions", object_of("resourceVersion", copy_at(lease, "metadata", "resourceVersion")));
        jv_free(request("DELETE", text_of(path), API_JSON, options));
        log_line("deleted %s", text_of(path));
    }
}
