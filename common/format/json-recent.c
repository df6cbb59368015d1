/* Parsing is the largest cost of a stage, and in a burst the same texts come again and again: a resource's rows with
 * each of its pods' events, a class with each of its nodes, the containers of a DaemonSet with each of its pods.
 *
 * A value takes many times the memory of its text. So it is kept only once its text has come twice, only within a
 * limit, and only for a few seconds. Values are shared safely, as libjq copies one that has two owners before a change.
 */
#include "common/format/json.h"

#include "common/base/fingerprint.h"
#include "common/base/loop.h"
#include "common/base/memory.h"

enum { SLOTS = 256, TEXT_MOST_BYTES = 96 << 10, KEPT_SECONDS = 5 };

/* A text's fingerprint decides its slot. */
static struct slot {
    uint64_t last_missed; /* the fingerprint of the last text that was parsed and not kept */
    uint64_t fingerprint; /* that of the text of `value` */
    size_t length;        /* This is 0 while the slot has no value. */
    jv value;
} slots[SLOTS];
static size_t kept_bytes;

static void empty(struct slot *slot)
{
    value_replace(&slot->value, jv_null());
    kept_bytes -= slot->length;
    slot->length = 0;
}

static void empty_all(void *unused)
{
    (void)unused;
    for (size_t i = 0; i < SLOTS; i++)
        empty(&slots[i]);
    memory_release_later();
}

jv json_value_recent(struct span text)
{
    static struct timer expiry = {.fire = empty_all, .housekeeping = true};
    if (!text.length)
        return jv_null();
    uint64_t fingerprint = fingerprint_bytes(text.at, text.length);
    struct slot *slot = &slots[fingerprint % SLOTS];
    if (slot->length == text.length && slot->fingerprint == fingerprint)
        return jv_copy(slot->value);
    jv value = json_value(text);
    if (slot->last_missed != fingerprint || text.length > TEXT_MOST_BYTES) {
        slot->last_missed = fingerprint;
        return value;
    }
    empty(slot);
    if (kept_bytes + text.length > TEXT_MOST_BYTES)
        empty_all(NULL);
    *slot = (struct slot){fingerprint, fingerprint, text.length, jv_copy(value)};
    kept_bytes += text.length;
    if (!expiry.armed)
        timer_set(&expiry, KEPT_SECONDS);
    return value;
}
