#include "reconciler/apply/candidate.h"

#include "common/format/placement.h"
#include "common/program/options.h"
#include "common/stage/table.h"
#include "reconciler/apply/bequest.h"

static struct span retention_field(const char *key, const char *field)
{
    return json_field(table_text(table("retention"), key), field);
}

bool keeps_proven(const char *key)
{
    return span_is(retention_field(key, "proven"), "true");
}

/* Its selector is narrower than the DaemonSet's. So it never adopts a proven pod, and its own pods can be adopted. */
jv candidate_of(const char *key, const char *rendered)
{
    scoped jv candidate = json_value(retention_field(key, "candidate"));
    if (!is_object(candidate) || !rendered)
        return jv_null();
    jv sibling = json_parse(rendered, strlen(rendered));
    put(&sibling, copy_at(sibling, "metadata", "name"), "metadata", "annotations", CANDIDATE_OF_ANNOTATION);
    put(&sibling, copy_at(candidate, "name"), "metadata", "name");
    put(&sibling, copy_at(candidate, "label"), "spec", "selector", "matchLabels", CANDIDATE_LABEL);
    put(&sibling, copy_at(candidate, "label"), "spec", "template", "metadata", "labels", CANDIDATE_LABEL);
    put(&sibling, copy_at(candidate, "nodeSelector"), "spec", "template", "spec", "nodeSelector");
    put(&sibling, object_of("type", jv_string("OnDelete")), "spec", "updateStrategy");
    return sibling;
}

bool is_candidate(jv object)
{
    return is_string(peek(object, "metadata", "annotations", CANDIDATE_OF_ANNOTATION));
}

const char *candidate_removal(const char *key)
{
    if (span_is(retention_field(key, "remove"), "\"Orphan\"")) {
        if (option_on("dry-run") || !bequest_is_needed(key))
            return "Orphan";
        return bequest_is_made(key) ? "Background" : NULL;
    }
    return span_is(retention_field(key, "remove"), "\"Background\"") ? "Background" : NULL;
}
