/* Joins the tables into the input of a resource's `report` rule, and knows which resources each row bears on. */
#pragma once
#include "common/base/value.h"

/* Returns the input but for `now`, and remembers which rows it looked for. It returns null while the tables do not
 * agree on the resource, and while the resource's writes are under way. */
must_use jv input_gather(const char *key);
void input_forget(const char *key);

enum change {
    CHANGE_URGENT,
    CHANGE_OF_RESOURCE, /* Its own row has changed, perhaps only by the status that rigger wrote. */
    CHANGE_IN_BURST,    /* Only other objects, nodes or pods have changed. */
};

/* Calls `touched` for each resource whose input the last commit may have changed. */
void input_changes(void (*touched)(const char *key, enum change change));
