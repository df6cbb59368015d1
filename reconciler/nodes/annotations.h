/* The labels and annotations in which rigger keeps the progress of a node's maintenance. They are stored in clusters,
 * so their names and values never change. docs/reference/upgrade-states.md says what each means. */
#pragma once

#define ANNOTATION_PREFIX "rigger/upgrade-"

/* These belong to whichever family holds the node. */
#define ANNOTATION_HOLDER ANNOTATION_PREFIX "holder"
#define ANNOTATION_CORDON ANNOTATION_PREFIX "cordon"
#define ANNOTATION_CORDON_BY ANNOTATION_PREFIX "cordon-by"
#define ANNOTATION_CLEARED ANNOTATION_PREFIX "cleared"
#define ANNOTATION_EVICTS ANNOTATION_PREFIX "evicts"
#define ANNOTATION_SETTLING ANNOTATION_PREFIX "settling"
#define ANNOTATION_CLIENTS ANNOTATION_PREFIX "clients"
#define ANNOTATION_SINCE ANNOTATION_PREFIX "since"
#define ANNOTATION_CAUSE ANNOTATION_PREFIX "cause"
#define ANNOTATION_ATTEMPT ANNOTATION_PREFIX "attempt"
#define ANNOTATION_REFUSED ANNOTATION_PREFIX "refused"
#define ANNOTATION_BUDGET ANNOTATION_PREFIX "budget"
#define ANNOTATION_PULLED ANNOTATION_PREFIX "pulled"
#define ANNOTATION_TASK_REFUSED ANNOTATION_PREFIX "task-refused"
#define ANNOTATION_OWES_REBOOT ANNOTATION_PREFIX "reboot"
#define ANNOTATION_ENDS_BOOT ANNOTATION_PREFIX "boot"
#define ANNOTATION_SPENT_POD ANNOTATION_PREFIX "spent-pod"

/* These are also set while a node only waits, as it may for several families. See family_annotation. */
#define ANNOTATION_REPLACES ANNOTATION_PREFIX "replaces"
#define ANNOTATION_OBSTACLE ANNOTATION_PREFIX "obstacle"
#define ANNOTATION_WAS_CORDONED ANNOTATION_PREFIX "was-cordoned"

/* These outlast a node's upgrade, until all stages have passed. Each ends in ".FAMILY". */
#define ANNOTATION_STAGE "rigger/stage"
#define ANNOTATION_SOAK "rigger/stage-soak"
#define ANNOTATION_UNPROVEN "rigger/stage-unproven"

/* A repair has a state label of its own, and uses the holder's annotations above besides these. */
#define REPAIR_LABEL "rigger/repair"
#define REPAIR_RESERVED "reserved"
#define REPAIR_ACTING "repairing"
#define REPAIR_HELD "held"
#define REPAIR_NOTES "rigger/repair-notes"
#define REPAIR_REBOOT "rigger/repair-reboot"
#define REPAIR_WAS_CORDONED "rigger/repair-was-cordoned"
/* A person writes the first of these, and the second outlasts the repair. */
#define REPAIR_REQUESTED "rigger/repair-requested"
#define REPAIR_HISTORY "rigger/repair-history"

/* The watcher makes a commit at this time, so that a timeout is noticed without polling. */
#define ANNOTATION_WAKE "rigger/wake"
/* This label makes the watcher list the pods of a node that waits for its jobs without a cordon. */
#define AWAITS_LABEL "rigger/awaits-jobs"
