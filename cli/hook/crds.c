#include "cli/hook/crds.h"

#include "cli/hook/await.h"
#include "cli/release/family.h"
#include "cli/release/request.h"
#include "common/api/api.h"
#include "common/format/manifest-files.h"
#include "common/format/yaml.h"
#include "common/program/data.h"
#include "common/program/log.h"
#include "common/program/options.h"
#include "family/kinds-file.h"
#include "family/options.h"

#include <string.h>

#define CRD_PATH "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/%s"

/* Adds the CRDs whose API group names the family. */
static void add_crds(jv *crds, const char *family)
{
    scoped jv folder = or_die("the CRDs", data_find("deploy/crds"));
    scoped jv files = or_die("the CRDs", manifest_files(text_of(folder), false));
    each_item (file, files) {
        scoped jv documents = or_die("the CRDs", yaml_read(text_of(file), YAML_PLAIN));
        jv crd = peek(peek_item(documents, 0), "value");
        scoped jv domains = jv_string_split(copy_at(crd, "spec", "group"), jv_string("."));
        if (has_text(domains, family))
            push(crds, jv_copy(crd));
    }
}

static bool is_host(jv companion, const char *family)
{
    scoped jv file = family_file(family);
    each_item (key, peek(companion, "servedWith")) {
        if (!is_null(peek(file, "data", text_of(key))))
            return true;
    }
    return false;
}

static bool has_host(jv companion)
{
    each_item (family, option("families")) {
        if (is_host(companion, text_of(family)))
            return true;
    }
    return false;
}

/* The names in --families, and the companions that are served with them. */
static jv chosen_families(void)
{
    jv names = jv_copy(option("families"));
    each_item (name, family_companions()) {
        scoped jv file = family_file(text_of(name));
        if (!has_text(names, text_of(name)) && has_host(file))
            push(&names, jv_copy(name));
    }
    return names;
}

static jv chosen_crds(void)
{
    scoped jv families = chosen_families();
    jv crds = jv_array();
    each_item (family, families)
        add_crds(&crds, text_of(family));
    return crds;
}

static bool is_established(jv crd)
{
    each_item (condition, peek(crd, "status", "conditions")) {
        if (same_text(text_at(condition, "type"), "Established"))
            return same_text(text_at(condition, "status"), "True");
    }
    return false;
}

void crds_apply(void)
{
    scoped jv crds = chosen_crds();
    each_item (crd, crds) {
        const char *name = text_at(crd, "metadata", "name");
        scoped jv path = jv_string_fmt(CRD_PATH, name);
        scoped jv address = jv_string_fmt("%s?fieldManager=rigger&force=true", text_of(path));
        jv_free(request("PATCH", text_of(address), API_APPLY, crd));
        await(text_of(path), is_established, "the API server does not serve it; see its conditions");
        log_line("applied %s", name);
    }
}

static void delete_crds_of(const char *family)
{
    scoped jv file = family_file(family);
    scoped jv crds = jv_array();
    add_crds(&crds, family);
    each_item (crd, crds) {
        if (!has_text(peek(file, "uninstall", "keepCrdGroups"), text_at(crd, "spec", "group"))) {
            scoped jv path = jv_string_fmt(CRD_PATH, text_at(crd, "metadata", "name"));
            delete_and_await(text_of(path), "still there; look for a finalizer on the resources of this kind");
        }
    }
}

/* Helm deletes its own resources after the hook, and may fail if their kind has gone by then. */
static bool has_resources(const char *companion, jv file)
{
    each_item (kind, peek(file, "resources")) {
        scoped jv path = or_die(companion, api_path(kind, NULL, NULL, NULL));
        scoped jv items = request_list(text_of(path));
        if (size_of(items)) {
            log_line("the CRDs of the family %s stay, as there are %s", companion, text_at(kind, "resource"));
            return true;
        }
    }
    return false;
}

/* While the CRD of some host's resource is left, another rigger may be using the companion. */
static bool may_be_in_use(const char *companion)
{
    scoped jv file = family_file(companion);
    scoped jv families = kinds_file_read_all();
    each_field (name, host, families) {
        each_item (kind, is_host(file, text_of(name)) ? peek(host, "resources") : jv_null()) {
            jv versions = peek(kind, "apiVersion");
            const char *version = text_of(is_array(versions) ? peek_item(versions, 0) : versions);
            scoped jv crd_name =
                jv_string_fmt("%s.%.*s", text_at(kind, "resource"), (int)strcspn(version, "/"), version);
            scoped jv path = jv_string_fmt(CRD_PATH, text_of(crd_name));
            scoped jv crd = request("GET", text_of(path), NULL, jv_null());
            if (!is_null(crd)) {
                log_line("the CRDs of the family %s stay, as %s is still installed", companion, text_of(crd_name));
                return true;
            }
        }
    }
    return has_resources(companion, file);
}

void crds_delete(void)
{
    scoped jv families = chosen_families();
    each_item (family, families) {
        if (!has_text(family_companions(), text_of(family)) || !may_be_in_use(text_of(family)))
            delete_crds_of(text_of(family));
    }
}
