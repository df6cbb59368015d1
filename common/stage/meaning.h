/* Reduces an object to what it means, so that two spellings of one pod template compare as equal.
 *
 * The API server fills in defaults, and another operator orders lists and words scripts in its own way. None of that
 * may restart a pod (invariant 4). */
#pragma once
#include "common/base/value.h"

enum {
    /* Drops the server's defaults and empty values, and sorts the lists whose order does not count. Of two items with
     * one name, the last is kept. The other modes do this too. */
    MEANING_READABLE = 0,
    MEANING_BY_VALUE = 1,   /* Compares quantities as numbers, so that 1Gi equals 1024Mi. */
    MEANING_NO_SCRIPTS = 2, /* Treats rigger's own scripts as equal unless they state different meanings. */
};

must_use jv meaning_of(jv value, int mode);
/* `wanted`, with its lists in the order of `live` and equal quantities spelt as there. If `scripts` is true, each of
 * rigger's scripts is also replaced by the text that `live` has in its place, if that has the stated meaning. */
must_use jv worded_as(jv wanted, jv live, bool scripts);
