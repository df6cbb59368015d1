#include "cli/release/family.h"

#include "cli/release/request.h"
#include "common/api/api.h"
#include "common/program/options.h"
#include "common/rules/rule.h"
#include "family/kinds-file.h"

static jv files, kinds;

jv family_file(const char *name)
{
    return or_die("a kinds file", kinds_file_read(name));
}

jv family_files(void)
{
    if (is_array(files))
        return files;
    files = jv_array();
    kinds = jv_array();
    each_item (name, option("families")) {
        scoped jv file = family_file(text_of(name));
        /* Only a driver that is a pod has anything to be released. */
        if (is_null(peek(file, "data", "upgrade")) || !is_null(peek(file, "data", "upgrade", "loader")))
            continue;
        each_item (kind, peek(file, "resources"))
            push(&kinds, jv_copy(kind));
        put(&file, jv_copy(name), "name");
        push(&files, value_take(&file));
    }
    return files;
}

jv family_resource_kinds(void)
{
    family_files();
    return kinds;
}

bool family_has_kind(jv reference)
{
    each_item (kind, family_resource_kinds())
        if (same(peek(kind, "kind"), peek(reference, "kind")))
            return true;
    return false;
}

jv family_names(void)
{
    jv names = jv_array();
    each_item (file, family_files())
        push(&names, copy_at(file, "name"));
    return names;
}

jv family_upgrade_data(const char *field)
{
    jv items = jv_array();
    each_item (file, family_files())
        each_item (item, peek(file, "data", "upgrade", field))
            push(&items, jv_copy(item));
    return items;
}

struct claims {
    struct rule *summary;
    const char *field; /* This field of the summary is true if the claim holds a GPU. */
    jv found;
};

static void note_claim(jv claim, void *data)
{
    struct claims *claims = data;
    scoped jv key = jv_string_fmt("%s/%s", text_at(claim, "metadata", "namespace"), text_at(claim, "metadata", "name"));
    scoped jv results = or_die(text_of(key), rule_run(claims->summary, claim));
    if (true_at(peek_item(results, 0), claims->field))
        put(&claims->found, jv_true(), text_of(key));
}

/* The entry's `summary` says whether a claim holds a GPU. The first API version that the server has is used. */
static void add_claims(jv *found, jv entry, const char *field)
{
    struct claims claims = {
        rule_compile("the summary of a claim", text_at(entry, "summary", "$jq"), jv_null(), RULE_OURS), field,
        value_take(found)};
    jv given = peek(entry, "apiVersion");
    scoped jv versions = is_array(given) ? jv_copy(given) : JV_ARRAY(jv_copy(given));
    each_item (version, versions) {
        scoped jv kind = object_of("apiVersion", jv_copy(version), "resource", copy_at(entry, "resource"));
        scoped jv path = api_path(kind, NULL, NULL, NULL);
        if (request_each(text_of(path), note_claim, &claims))
            break;
    }
    rule_free(claims.summary);
    *found = claims.found;
}

jv family_gpu_claims(void)
{
    jv found = jv_object();
    each_item (file, family_files())
        each_item (entry, peek(file, "observed"))
            if (same_text(text_at(entry, "kind"), "ResourceClaim"))
                add_claims(&found, entry, text_at(file, "data", "upgrade", "claims"));
    return found;
}
