#include "reconciler/nodes/record.h"

#include <string.h>

#include "common/format/json.h"

enum { REVISION_LENGTH = 10 };

jv record_stored(const struct maintenance_policy *policy, const char *resource)
{
    each_item (item, peek(policy->row, "status", "rollouts"))
        if (same_text(text_at(item, "resource"), resource))
            return item;
    return jv_null();
}

/* Lends the template that the list has for the same place, or null. */
static jv in_same_place(jv templates, jv template)
{
    size_t length = strcspn(text_of(template), "-") + 1;
    each_item (other, templates)
        if (!strncmp(text_of(other), text_of(template), length))
            return other;
    return jv_null();
}

/* Whether the two have a place in common, and the same template in each such place. */
static bool agree(jv known, jv wanted)
{
    bool any = false;
    each_item (template, wanted) {
        jv other = in_same_place(known, template);
        if (is_string(other) && !same(other, template))
            return false;
        any |= is_string(other);
    }
    return any;
}

static bool covers(jv known, jv wanted)
{
    each_item (template, wanted)
        if (!has_text(known, text_of(template)))
            return false;
    return true;
}

static jv carried_over(const struct maintenance_policy *policy, jv stored)
{
    static const char *const fields[] = {"revision",        "templates",     "version",
                                         "provenTemplates", "provenVersion", "proven"};
    jv record = jv_object(), failure = peek(stored, "failure"), passed = jv_array();
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (!is_null(peek(stored, fields[i])))
            put(&record, copy_at(stored, fields[i]), fields[i]);
    bool has_failed = *text_at(failure, "time");
    bool retried = has_failed && same_text(text_at(failure, "time"), policy_annotation(policy, RETRY_ANNOTATION));
    if (has_failed && !retried)
        put(&record, jv_copy(failure), "failure");
    each_item (stage, peek(stored, "stages"))
        if (same_text(text_at(stage, "state"), "Passed") && !retried)
            push(&passed, copy_at(stage, "name"));
    put(&record, passed, "passed");
    return record;
}

/* Whether the spec has gone back to what the stored rollout was replacing. */
static bool returns_to_proven(jv stored, jv templates)
{
    jv proven = peek(stored, "provenTemplates");
    return covers(proven, templates) || (agree(proven, templates) && !agree(proven, peek(stored, "templates")));
}

static jv new_record(jv stored, jv wanted)
{
    jv templates = peek(wanted, "templates");
    scoped jv hash = hash_text(hash_value(templates));
    jv record = object_of("revision", jv_string_sized(text_of(hash), REVISION_LENGTH), "templates", jv_copy(templates),
                          "version", copy_at(wanted, "version"));
    if (returns_to_proven(stored, templates)) {
        put(&record, jv_true(), "proven");
    } else if (true_at(stored, "proven")) {
        put(&record, copy_at(stored, "templates"), "provenTemplates");
        put(&record, copy_at(stored, "version"), "provenVersion");
    } else {
        /* With no record of a proof, a driver that works counts as proven. */
        jv source = size_of(peek(stored, "provenTemplates")) ? stored : wanted;
        if (size_of(peek(source, "provenTemplates"))) {
            put(&record, copy_at(source, "provenTemplates"), "provenTemplates");
            put(&record, copy_at(source, "provenVersion"), "provenVersion");
        }
    }
    return record;
}

jv record_for(const struct maintenance_policy *policy, const char *resource, jv wanted)
{
    jv stored = record_stored(policy, resource), known = peek(stored, "templates");
    jv templates = peek(wanted, "templates");
    if (!size_of(templates))
        return size_of(known) ? carried_over(policy, stored) : jv_null();
    /* A place that is added between two rollouts may bring another driver to nodes that have one. */
    bool is_over = true_at(stored, "proven") && !size_of(peek(stored, "provenTemplates"));
    if (!agree(known, templates) || (is_over && !covers(known, templates)))
        return new_record(stored, wanted);
    jv record = carried_over(policy, stored), all = jv_copy(known);
    each_item (template, templates)
        if (!has_text(known, text_of(template)))
            push(&all, jv_copy(template));
    put(&record, all, "templates");
    return record;
}
