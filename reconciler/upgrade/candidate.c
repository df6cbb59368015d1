#include "reconciler/upgrade/candidate.h"

#include "common/format/placement.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "reconciler/upgrade/pods.h"
#include "reconciler/upgrade/rendered.h"
#include "reconciler/upgrade/templates.h"

/* A candidate's label has so much of its own hash, and then so much of the proven driver's. */
enum { OWN_LENGTH = 8, PROVEN_LENGTH = 4 };

static const char *pool_label(const struct family *family)
{
    return text_at(family->upgrade, "keys", "pool");
}

static const char *rendered_hash(jv rendered)
{
    return text_at(template_facts(text_at(rendered, "key")), "hash");
}

/* Without anti-affinity to its own kind, a node would run two drivers while it moves from one DaemonSet to
 * the other. */
bool candidate_is_possible(const struct family *family, jv rendered)
{
    const struct daemonset *set = daemonset_by_key(text_at(rendered, "key"));
    return set && *text_at(set->live, "hash") && true_at(rendered, "repelsItself") &&
           is_string(peek(set->live, "spec", "nodeSelector", pool_label(family))) &&
           !same_text(text_at(set->live, "hash"), rendered_hash(rendered));
}

jv candidate_for(const struct rollout *rollout, jv rendered)
{
    const struct family *family = rollout_family(rollout);
    if (is_null(rollout->proven) || !family || !candidate_is_possible(family, rendered))
        return jv_null();
    const char *proven = text_at(daemonset_by_key(text_at(rendered, "key"))->live, "hash");
    scoped jv label = jv_string_fmt("%.*s%.*s", OWN_LENGTH, rendered_hash(rendered), PROVEN_LENGTH, proven);
    scoped jv parts = key_parts(text_at(rendered, "key"));
    scoped jv name = jv_string_fmt("%.200s-%s", text_at(parts, "name"), text_of(label));
    jv selector = copy_at(rendered, "spec", "nodeSelector");
    drop(&selector, pool_label(family));
    put(&selector, jv_copy(label), CANDIDATE_LABEL);
    return object_of("name", jv_copy(name), "key",
                     jv_string_fmt("DaemonSet/%s/%s", text_at(parts, "namespace"), text_of(name)), "label",
                     jv_copy(label), "nodeSelector", selector);
}

bool candidate_label_names(const char *label, const char *hash)
{
    return *label && !strncmp(label, hash, OWN_LENGTH);
}

const struct daemonset *candidate_heir(const struct daemonset *sibling)
{
    const struct daemonset *heir = daemonset_by_key(text_at(sibling->facts, "candidateOf"));
    bool is_alike = heir && *text_at(heir->live, "hash") && same(peek(heir->live, "hash"), peek(sibling->live, "hash"));
    return is_alike && daemonset_caught_up(heir) ? heir : NULL;
}

/* If the heir adopted a pod before it knew that it selects the node, it would delete that pod. */
static bool heir_awaits(const struct daemonset *heir, const struct pod *pod)
{
    if (!labels_hold(pod->node->class->labels, peek(heir->live, "spec", "nodeSelector")))
        return false;
    each_operand (second, pod->node, pod->family, POD_DRIVER)
        if (second->set == heir && !second->deleting)
            return true;
    /* The controller makes no pod for a node with such a taint, but keeps one that is there. */
    scoped jv taints = json_at(table_text(table("node"), pod->node->name), "taints");
    return !is_null(taint_against(taints, peek(heir->live, "spec"), false));
}

const char *candidate_removal(const struct daemonset *sibling)
{
    const struct daemonset *heir = candidate_heir(sibling);
    const struct pod *pod = NULL;
    bool has_pods = false;
    TAILQ_FOREACH (pod, &sibling->pods, in_set) {
        if (pod->deleting || !pod->node->class)
            continue;
        if (!heir || !heir_awaits(heir, pod))
            return NULL;
        has_pods = true;
    }
    return has_pods ? "Orphan" : "Background";
}

static jv place_and_hash(jv rendered, const char *hash)
{
    scoped jv place = hash_text(name_hash(text_at(rendered, "key")));
    return jv_string_fmt("%.8s-%s", text_of(place), hash);
}

static bool has_working_pod(const struct daemonset *set)
{
    const struct pod *pod = NULL;
    TAILQ_FOREACH (pod, &set->pods, in_set)
        if (pod->ready && pod->revision == set->revision)
            return true;
    return false;
}

/* Of several DaemonSets, the first that differs from the cluster's gives the version. */
jv candidate_revision(const struct rollout *rollout)
{
    jv sets = rendered_of(rollout->key);
    if (!size_of(sets))
        return jv_null();
    jv templates = jv_array(), version = jv_null();
    scoped jv running = jv_array(), running_version = jv_null();
    bool works = false, settled = true, replaces = false;
    each_item (rendered, sets) {
        const struct daemonset *set = daemonset_by_key(text_at(rendered, "key"));
        const char *live = set ? text_at(set->live, "hash") : "";
        bool differs = !same_text(live, rendered_hash(rendered));
        push(&templates, place_and_hash(rendered, rendered_hash(rendered)));
        if (is_null(version) || (differs && settled))
            value_replace(&version, copy_at(template_facts(text_at(rendered, "key")), "version"));
        settled &= !differs;
        if (!set || !*live)
            continue;
        replaces |= differs;
        push(&running, place_and_hash(rendered, live));
        if (differs && !works && has_working_pod(set)) {
            works = true;
            running_version = copy_at(set->live, "version");
        }
    }
    jv revision = object_of("templates", templates, "version", version, "settled", jv_bool(settled), "replaces",
                            jv_bool(replaces));
    if (works) {
        put(&revision, value_take(&running), "provenTemplates");
        put(&revision, value_take(&running_version), "provenVersion");
    }
    return revision;
}
