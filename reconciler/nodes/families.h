/* The families that upgrade drivers, as their `data.upgrade` and their options describe them.
 *
 * This is the only way by which a vendor's names reach the planner. The families are kept in the order of their names,
 * so nothing depends on the order of --families. */
#pragma once
#include "common/base/value.h"

/* The states of a node. machine.c moves a node between them, and a family names each as a value of its state label. */
enum state {
    STATE_NONE,
    STATE_DONE,
    STATE_REQUIRED,
    STATE_CORDON,
    STATE_JOBS,
    STATE_EVICTION,
    STATE_DRAIN,
    STATE_RESTART,
    STATE_VALIDATION,
    STATE_UNCORDON,
    STATE_FAILED,
    STATE_UNKNOWN,
};

/* A node is under way from when it reserves a slot until it is handed back. */
static inline bool under_way(enum state state)
{
    return state >= STATE_CORDON && state <= STATE_FAILED;
}

/* The texts are lent by `row` and `upgrade`. A key that the family does not have is "". */
struct family {
    struct family *next;
    int index; /* It counts the families in the order of their coming, and never changes. */
    const char *name, *namespace_name, *ready_taint;
    const char *purpose; /* Events say that a node is emptied for this. */
    jv row;
    jv upgrade; /* This is `data.upgrade` with its defaults. */
    const struct strategy *strategy;
    jv strategy_settings;
    struct {
        const char *state, *skip, *drain_skip, *requested, *client, *was_cordoned, *jobs_since, *validation_since;
    } keys;
    const char *state_names[STATE_UNKNOWN];
    double driver_timeout, validation_timeout;
    bool synced; /* Its own kinds are listed, and so are the MaintenancePolicies. */
    bool offline;
    bool gone; /* Its row has been removed. Its names stay, so that its pods and its nodes are still recognised. */
};

extern struct family *families;
#define each_family(it) for (struct family *it = families; it; it = it->next)

/* Follows the `family` table, and says whether a family has changed. `strategies` ends in NULL. */
bool families_update(const struct strategy *const *strategies);
void families_forget(void);
int families_count(void);
/* Gives NULL if no family of that name upgrades drivers. */
struct family *family_named(const char *name);

/* Reads the family's state label in a node's row. */
enum state family_state(const struct family *family, jv node_row);
/* The name under which the family writes an annotation that is also set on a waiting node. With several families, that
 * is the name which family_own_annotation gives. */
must_use jv family_annotation(const struct family *family, const char *annotation);
/* Gives "ANNOTATION.FAMILY". */
must_use jv family_own_annotation(const struct family *family, const char *annotation);
/* Whether the annotation is the own one of a family other than this. */
bool is_annotation_of_another(const struct family *family, const char *annotation);
