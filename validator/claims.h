/* A family's claims, kept so that finding those that concern one class or one object does not look at the others. */
#pragma once
#include "common/base/index.h"

/* Initialise it as {.by_key = jv_object(), .by_need = jv_object()}. */
struct claims {
    jv by_key;             /* by the resource's key */
    jv by_need;            /* {OBJECT: {RESOURCE: true}}, from the `needs` of each */
    struct index by_label; /* Each resource that has a selector is in the group of one label that this asks for. */
};

/* Sets a resource's claim, or with null removes it. Returns true if that is a change. */
bool claims_set(struct claims *claims, const char *key, jv claim);
/* The claims whose selector these labels meet, by key and in the order of the keys. */
must_use jv claims_selecting(const struct claims *claims, jv labels);
void claims_free(struct claims *claims);
