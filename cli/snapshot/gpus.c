#include "cli/snapshot/gpus.h"

#include "cli/lib/device-rules.h"

static bool holds_a_gpu(jv claim)
{
    each_item (device, peek(claim, "devices")) {
        scoped jv driver = jv_string_sized(text_of(device), (int)strcspn(text_of(device), "/"));
        if (family_of_driver(text_of(driver)))
            return true;
    }
    return false;
}

/* Returns the slice with only the attributes by which GPUs are counted. */
static jv trimmed(jv slice, jv dra)
{
    jv devices = jv_array();
    each_item (written, peek(slice, "devices")) {
        jv attributes = jv_object();
        each_field (name, value, peek(written, "attributes")) {
            if (same(name, peek(dra, "model")) || same(name, peek(dra, "id")) || same(name, peek(dra, "parent")) ||
                !is_null(peek_field(peek(dra, "partition"), name)))
                put(&attributes, jv_copy(value), text_of(name));
        }
        push(&devices, jv_object_set(jv_copy(written), jv_string("attributes"), attributes));
    }
    return jv_object_set(jv_copy(slice), jv_string("devices"), devices);
}

jv gpus_kept_rows(const struct snapshot *inventory)
{
    jv rows = object_of("inventory", snapshot_table(inventory, "inventory"));
    scoped jv slices = snapshot_table(inventory, "slice");
    scoped jv kept_slices = jv_object();
    each_field (name, slice, slices) {
        const char *family = family_of_driver(text_at(slice, "driver"));
        if (family)
            put(&kept_slices, trimmed(slice, peek(device_families(), family, "dra")), text_of(name));
    }
    scoped jv claims = snapshot_table(inventory, "claim");
    scoped jv kept_claims = jv_object();
    each_field (key, claim, claims) {
        if (holds_a_gpu(claim))
            put(&kept_claims, copy_at(claim, "devices"), text_of(key), "devices");
    }
    put(&rows, value_take(&kept_slices), "slice");
    put(&rows, value_take(&kept_claims), "claim");
    put(&rows, snapshot_table(inventory, "deviceClass"), "deviceClass");
    return rows;
}

jv gpus_requests_of(const struct snapshot *inventory, const char *pod)
{
    scoped jv row = snapshot_get(inventory, "request", pod);
    jv requests = jv_null();
    each_field (resource, amount, peek(row, "requests")) {
        if (is_extended_resource(text_of(resource)) && !*text_at(row, "extendedClaim"))
            put(&requests, jv_copy(amount), text_of(resource));
    }
    return requests;
}
