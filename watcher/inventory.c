#include "watcher/inventory.h"

#include "common/program/options.h"
#include "common/stage/table.h"
#include "watcher/inventory-rows.h"
#include "watcher/reflector.h"
#include "watcher/scope.h"
#include "watcher/source.h"

#include <stdlib.h>

#define DRA_VERSIONS "resource.k8s.io/v1 resource.k8s.io/v1beta2 resource.k8s.io/v1beta1"

/* For each page, etcd counts all the objects after it. Someone waits for these lists, so their pages are large. */
enum { PAGE_ITEMS = 2500 };

struct listing {
    const char *key, *table; /* These are its key in the table `inventory`, and the table of its rows. */
    const char *versions, *kind_name, *resource;
    bool namespaced;
    void (*write)(struct buffer *row, const struct scanned *object);
    struct kind *kind;
    struct reflector *reflector;
};

/* A user who may not list all pods may still be allowed the namespace of the one that --pod names. */
#define NAMED_POD "Pod/named"

static struct listing listings[] = {
    {"Pod", "request", "v1", "Pod", "pods", true, request_row, NULL, NULL},
    {NAMED_POD, "request", "v1", "Pod", "pods", true, request_row, NULL, NULL},
    {"Node", "offer", "v1", "Node", "nodes", false, offer_row, NULL, NULL},
    {"ResourceSlice", "slice", DRA_VERSIONS, "ResourceSlice", "resourceslices", false, slice_row, NULL, NULL},
    {"ResourceClaim", "claim", DRA_VERSIONS, "ResourceClaim", "resourceclaims", true, claim_row, NULL, NULL},
    {"DeviceClass", "deviceClass", DRA_VERSIONS, "DeviceClass", "deviceclasses", false, class_row, NULL, NULL},
    {0},
};

static const struct listing *listing_of(const struct reflector *reflector)
{
    const struct listing *listing = listings;
    while (listing->kind != reflector->kind)
        listing++;
    return listing;
}

static void *read_row(const struct reflector *reflector, const char *key, const struct scanned *object)
{
    (void)key;
    scoped_buffer row = {0};
    listing_of(reflector)->write(&row, object);
    return copy_bytes(row.bytes, row.length);
}

static void store(const struct reflector *reflector, const char *key, void *row)
{
    table_put_text(table(listing_of(reflector)->table), key, (struct span){row, strlen(row)});
    free(row);
}

static void forget(const struct reflector *reflector, const char *key)
{
    table_put(table(listing_of(reflector)->table), key, jv_null());
}

static const struct sink row_sink = {.read = read_row, .store = store, .forget = forget, .discard = free};

static bool is_wanted(const struct listing *listing)
{
    return (option_on("inventory") || option_on("inventory-only")) &&
           (!same_text(listing->key, NAMED_POD) || strchr(option_text("pod"), '/'));
}

static jv scope_of(const struct listing *listing)
{
    scoped jv everywhere = jv_object();
    if (*option_text("node") && is_among(listing->key, "Node Pod ResourceSlice"))
        return scope_with_field(everywhere, same_text(listing->key, "Node") ? "metadata.name" : "spec.nodeName",
                                option_text("node"));
    if (!same_text(listing->key, NAMED_POD))
        return value_take(&everywhere);
    const char *key = option_text("pod");
    size_t slash = strcspn(key, "/");
    scoped jv in_namespace = object_of("namespace", jv_string_sized(key, (int)slash));
    return scope_with_field(in_namespace, "metadata.name", key + slash + 1);
}

static void open_listing(struct listing *listing)
{
    if (!listing->kind) {
        scoped jv description = object_of("apiVersion", jv_string_split(jv_string(listing->versions), jv_string(" ")),
                                          "kind", jv_string(listing->kind_name), "resource",
                                          jv_string(listing->resource), "namespaced", jv_bool(listing->namespaced));
        listing->kind = kind_get(description);
    }
    if (source.cluster) {
        kind_ask(listing->kind);
    } else if (listing->kind->availability == KIND_UNASKED) {
        scoped jv row = jv_copy(listing->kind->row);
        kind_assume(listing->kind, row);
    }
    if (listing->kind->availability != KIND_SERVED)
        return;
    scoped jv scope = scope_of(listing);
    listing->reflector = reflector_open(
        &(struct reflector){.kind = listing->kind, .sink = &row_sink, .scope = scope, .page_items = PAGE_ITEMS});
}

static jv error_of(const struct listing *listing)
{
    return listing->reflector ? listing->reflector->error : listing->kind->error;
}

static bool is_listed(const struct listing *listing)
{
    return listing->reflector ? reflector_complete(listing->reflector) : listing->kind->availability == KIND_ABSENT;
}

void inventory_settle(void)
{
    for (struct listing *listing = listings; listing->key; listing++) {
        if (!is_wanted(listing))
            continue;
        if (!listing->reflector)
            open_listing(listing);
        scoped jv row = object_of("resource", jv_string(listing->resource));
        if (!is_null(error_of(listing)))
            put(&row, jv_copy(error_of(listing)), "error");
        else
            put(&row, jv_bool(is_listed(listing)), "listed");
        table_put(table("inventory"), listing->key, row);
    }
}

bool inventory_pending(void)
{
    for (const struct listing *listing = listings; listing->key; listing++) {
        if (listing->kind && !is_listed(listing) && is_null(error_of(listing)))
            return true;
    }
    return false;
}
