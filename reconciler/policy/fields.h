/* Reads single fields of a MaintenancePolicy. A value that is not understood is a fault, never a guess.
 *
 * The CRD refuses most of these faults already. They are checked again because a CRD can be older than rigger. In each
 * function, `field` is the path of the object that has the field `name`. */
#pragma once
#include "common/base/value.h"

/* A number of nodes, or a share of them. */
struct amount {
    double number;
    bool in_percent;
};

/* Adds a fault, unless that field has one. */
void field_refuse(jv *faults, const char *field, const char *name, jv value, const char *cause, const char *fix);
double field_seconds(jv object, const char *field, const char *name, double fallback, jv *faults);
/* Its number is 0 if the field is absent. */
struct amount field_amount(jv object, const char *field, const char *name, jv *faults);
/* Gives a parsed selector, or null if the field is absent or has a fault. */
must_use jv field_selector(jv object, const char *field, const char *name, jv *faults);
/* A share is rounded up. */
int amount_of(struct amount amount, int total);
