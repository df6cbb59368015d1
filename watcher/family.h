/* Turns the kinds file of each served family into the family's row, and into a watch_spec for each thing that the
 * family needs to have watched.
 *
 * Families and watch_specs last as long as the process. This module opens no watch; watches.c does. */
#pragma once
#include "watcher/reflector.h"

enum purpose {
    FOR_RESOURCES,
    FOR_OWNED,
    FOR_OBSERVED,
    FOR_REFERENCES, /* a kind that a resource's `watches` names; the family does not wait for it */
    FOR_NODES,
    FOR_PODS,
    FOR_REVISIONS,
    FOR_WORKLOADS, /* the pods of --workloads and of `needsWorkloads`; the family does not wait for them */
};

/* One family's request to watch one kind. Several of them may share a reflector. */
struct watch_spec {
    struct family *family;
    enum purpose purpose;
    struct kind *kind;
    jv entry, scope;
    bool excluded;  /* Its `onlyIf` is false, so it is not watched. */
    int references; /* for FOR_REFERENCES, the number of resources that name this kind */
    struct reflector *reflector;
    struct watch_spec *next;
};

struct family {
    char *name;
    jv file;        /* its kinds file */
    jv row;         /* its `family` row, without `synced`, `waiting` and `workloads` */
    jv expressions; /* the texts of the file's !jq expressions, which `rule` is compiled from */
    struct rule *rule;
    bool conditions_evaluated; /* Its `onlyIf` conditions have been evaluated. */
    bool active;               /* One of its resource kinds is served, and with `onlyWithResource` there is one. */
    bool dormant;              /* It is `onDemand` and has no resource, so only what it observes is watched. */
    int workload_needs;        /* the number of its resources whose `needsWorkloads` is true */
    bool has_synced;           /* All of its lists have been complete at least once. */
    struct family *next;
};

extern struct family *all_families;
extern struct watch_spec *all_watch_specs;

/* Reads the kinds files of --families. Returns null or an error. */
must_use jv families_load(void);
/* Evaluates each `onlyIf`, the first time that it is called. That compiles jq, so call it only when the family is
 * needed. */
void family_choose_kinds(struct family *family);
/* The first watch_spec for that kind, or NULL. */
const struct watch_spec *watch_spec_for(const char *group, const char *kind);
/* Finds or adds the watch_spec for a {group, kind} that one of the family's resources names. It is NULL if the name is
 * invalid, or is that of a kind which some kinds file declares. */
struct watch_spec *family_reference(struct family *family, jv reference);
/* Evaluates a field of the watch_spec's entry, which may be a !jq expression. Returns an array of its results, which is
 * empty if the field is absent, or an error. */
must_use jv watch_spec_evaluate(const struct watch_spec *watch, const char *field, jv input);
/* Joins the lists that all families' kinds files have at this path. */
must_use jv families_gather(const char *dotted_path);
/* Whether the text equals one of the patterns, in which a final * stands for any rest. */
bool patterns_match(jv patterns, struct span text);
