#include "cli/plan/try-evictions.h"

#include "cli/lib/ask.h"
#include "cli/plan/dry-run.h"
#include "cli/plan/effects.h"
#include "common/api/api.h"
#include "reconciler/apply/budgets.h"
#include "reconciler/apply/requests.h"

#include <string.h>

#define BUDGETS_QUESTION "whether disruption budgets allow the evictions"
#define EVICTIONS_QUESTION "whether the API server would allow each eviction"

/* Past so many, a plan would be slow and would burden the server. The budgets are still counted for all pods. */
enum { MOST_DRY_RUNS = 500 };

/* For each node that would be emptied, the rows of its pods by their namespace. */
static jv pods_by_node(const struct source *source)
{
    scoped jv forecast = snapshot_table(&source->judged, "forecast");
    jv nodes = jv_array();
    each_field (key, row, forecast) {
        scoped jv namespaces = jv_object();
        each_item (pod_key, true_at(row, "deletes") ? jv_null() : peek(row, "evicts")) {
            jv pod = snapshot_get(&source->judged, "pod", text_of(pod_key));
            scoped jv name = copy_at(pod, "namespace");
            push_at(&namespaces, text_of(name), pod);
        }
        if (size_of(namespaces))
            push(&nodes, value_take(&namespaces));
    }
    return nodes;
}

/* Consumes `cause` and `fix`. */
static void refuse(jv *trials, const char *pod_key, jv cause, jv fix)
{
    scoped jv key = jv_string_fmt("Pod/%s", pod_key);
    put(trials, object_of("cause", cause, "fix", fix), text_of(key));
}

static void refuse_by_budget(jv *trials, jv refusal)
{
    const char *text = text_at(refusal, "text"), *colon = strchr(text, ':');
    scoped jv pod_key = jv_string_sized(text, (int)(colon - text));
    refuse(trials, text_of(pod_key), jv_string_fmt("may not be evicted%s", colon),
           jv_string_fmt("make room in PodDisruptionBudget %s/%s", text_at(refusal, "budget", "namespace"),
                         text_at(refusal, "budget", "name")));
}

static void count_against_budgets(struct source *source, jv nodes, jv *trials)
{
    scoped jv paths = jv_object(), asks = jv_array(), answers = jv_object();
    each_item (namespaces, nodes) {
        each_field (name, pods, namespaces) {
            if (!is_null(peek_field(paths, name)))
                continue;
            scoped jv path = budgets_path(text_of(name));
            push(&asks, ask_for(path, BUDGETS_QUESTION, "list poddisruptionbudgets.policy"));
            put(&paths, value_take(&path), text_of(name));
        }
    }
    ask_cluster(asks, &answers, &source->unchecked);
    each_item (namespaces, nodes) {
        each_field (name, pods, namespaces) {
            scoped jv refusal = budgets_refusal(peek(answers, text_at(paths, text_of(name)), "items"), pods);
            if (is_object(refusal))
                refuse_by_budget(trials, refusal);
        }
    }
}

static jv eviction_requests(struct source *source, jv nodes)
{
    jv requests = jv_array();
    each_item (namespaces, nodes) {
        each_field (name, pods, namespaces) {
            each_item (pod, pods) {
                if (size_of(requests) == MOST_DRY_RUNS)
                    note_unchecked(&source->unchecked, EVICTIONS_QUESTION, "there are too many to try them all");
                else
                    push(&requests, object_of("method", jv_string("POST"), "path",
                                              eviction_path(text_of(name), text_at(pod, "name")), "type",
                                              jv_string(API_JSON), "body", eviction_of(pod)));
            }
        }
    }
    return requests;
}

static void try_each(struct source *source, jv nodes, jv *trials)
{
    scoped jv requests = eviction_requests(source, nodes), results = dry_run_all(requests);
    for (int i = 0; i < size_of(results); i++) {
        jv result = peek_item(results, i), pod = peek(peek_item(requests, i), "body", "metadata");
        scoped jv key = jv_string_fmt("%s/%s", text_at(pod, "namespace"), text_at(pod, "name"));
        const char *detail = text_at(eviction_cause(peek(result, "status")), "message");
        if (is_string(peek(result, "refused")))
            refuse(trials, text_of(key),
                   jv_string_fmt("may not be evicted: %s", *detail ? detail : text_at(result, "refused")),
                   jv_string("lift that refusal, or let the pod finish"));
        else if (is_string(peek(result, "untried")) && !true_at(result, "absent"))
            note_unchecked(&source->unchecked, EVICTIONS_QUESTION, text_at(result, "untried"));
    }
}

jv try_evictions(struct source *source)
{
    scoped jv nodes = pods_by_node(source), trials = jv_object();
    if (size_of(nodes) && !source->live)
        note_unchecked(&source->unchecked, BUDGETS_QUESTION, NO_CLUSTER);
    if (size_of(nodes) && source->live) {
        try_each(source, nodes, &trials);
        count_against_budgets(source, nodes, &trials); /* Its words replace the server's, as they give the counts. */
    }
    return effects_suppose(source, "trial", trials);
}
