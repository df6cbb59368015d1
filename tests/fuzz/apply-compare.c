/* Any text as a quantity, and any [wanted, live] pair through the applier's comparison. */
#include "common/format/json.h"
#include "common/format/quantity.h"
#include "common/stage/meaning.h"
#include "reconciler/apply/compare.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    scoped jv text = jv_string_sized((const char *)data, (int)size);
    jv_free(quantity_value(text));
    scoped jv pair = json_parse((const char *)data, size);
    scoped jv family =
        object_of("predecessors", JV_ARRAY(jv_string("old")), "stickyLabels", JV_ARRAY(jv_string("chart")));
    scoped jv difference = compare(peek_item(pair, 0), peek_item(pair, 1), family);
    jv_free(compare_readably(difference, peek_item(pair, 1), family));
    return 0;
}
