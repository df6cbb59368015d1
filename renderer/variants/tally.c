#include "renderer/variants/tally.h"

#include "common/base/fingerprint.h"
#include "common/base/index.h"
#include "common/format/json.h"

static struct index classes; /* grouped by the fingerprint of their yields */
static jv distinct;          /* by that fingerprint */

bool tally_set(const char *class, jv yields)
{
    scoped jv hash = is_null(yields) ? jv_null() : hash_text(fingerprint_value(yields));
    const char *group = index_group(&classes, class);
    scoped jv before = group ? jv_string(group) : jv_null();
    index_set(&classes, class, is_null(hash) ? NULL : text_of(hash));
    bool is_new = !is_null(hash) && is_null(peek_field(distinct, hash));
    bool was_last = !is_null(before) && index_count(&classes, text_of(before)) == 0;
    if (is_new)
        put(&distinct, jv_copy(yields), text_of(hash));
    if (was_last)
        drop(&distinct, text_of(before));
    return is_new || was_last;
}

void tally_clear(void)
{
    index_clear(&classes);
    value_replace(&distinct, jv_null());
}

static void unite(jv *sum, jv more)
{
    if (!is_object(*sum) || !is_object(more)) {
        value_replace(sum, jv_copy(more));
        return;
    }
    each_field (key, value, more) {
        jv own = jv_copy(peek_field(*sum, key));
        put(sum, jv_null(), text_of(key)); /* With one owner, it is not copied when it changes. */
        if (!same(own, value))
            unite(&own, value);
        put(sum, own, text_of(key));
    }
}

jv tally_sum(void)
{
    jv sum = jv_object();
    each_field (hash, yields, distinct) {
        each_item (yield, yields)
            unite(&sum, yield);
    }
    return sum;
}
