/* Applies a policy to the pods of one node: which of them must go, and which of those the policy protects. */
#pragma once
#include "reconciler/nodes/view.h"

struct eviction_list {
    jv evict;  /* These are still to be evicted. Each is a reference with `labels`, `ready`, `gpu` and `mayReturn`. */
    jv left;   /* These are the keys of all pods that must go, including those that are terminating. */
    jv blocks; /* These pods must go and may not be evicted. Each is {pod, cause, fix}. */
    bool ending_may_return; /* A pod is terminating whose successor may land on this node again. */
};

/* Lists what it takes to get the GPU pods off the node, or to drain it. */
struct eviction_list eviction_list_of(const struct node_view *view, bool drain);
void eviction_list_free(struct eviction_list *list);
#define scoped_eviction_list __attribute__((cleanup(eviction_list_free))) struct eviction_list
