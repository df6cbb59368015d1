/* A campaign is the part of one resource's rollout that one MaintenancePolicy governs, and its nodes are its members.
 *
 * A member is a small summary of its node, which is brought up to date when the node is touched. Stages, groups and the
 * order of nodes are worked out from these summaries alone, by one pass that parses nothing. */
#pragma once
#include "reconciler/nodes/rollout.h"
#include "reconciler/policy/policies.h"

/* The members with one value of the policy's `groupBy` label. The counts belong to order.c. */
struct group {
    const char *name;
    int members;
    int started, working, done, waiting, broken, load;
};

/* What is wrong on a member's node, from the mildest to the gravest. */
enum trouble {
    TROUBLE_NONE,
    TROUBLE_SUSPECT, /* The wanted driver has stopped working there. No further node gets it while that lasts. */
    TROUBLE_HALTS,   /* No node starts while it lasts. */
    TROUBLE_FAILS,   /* No node starts until there is a new spec. */
    TROUBLE_CONDEMNS /* The same, and it is the candidate's fault, so its nodes may be rolled back. */
};

struct member {
    TAILQ_ENTRY(member) in_campaign;
    struct campaign *campaign;
    struct node *node;
    struct group *group;
    uint64_t system;   /* This is a hash of its operating system and kernel. */
    uint32_t selected; /* It has a bit for each stage whose selector matches the node. */
    int stage;         /* It is in this stage, or -1. */
    int load;          /* So many GPU pods run on it. */
    enum node_list list;
    bool granted;
    bool confirmed;  /* This is what order_confirms last said of its reservation. */
    bool has, lacks; /* It has the wanted driver, or is still to get it. It may be neither. */
    bool behind;     /* It has another driver, and no upgrade is due, as while `autoUpgrade` is off. */
    bool down;       /* Its driver crashes or cannot start. */
    bool outdated;   /* It lacks it because of a new spec. */
    bool exempt;     /* Its work brings no new driver, so it waits for no stage or group. */
    bool returns;    /* It is to go back to the proven driver, and with `urgent` at once. */
    bool urgent;
    bool faulty; /* It has a signal that calls for a repair. */
    bool unsure, healthy, broken, done, pending, awaits_job;
    bool absent; /* It is skipped, not ready or being repaired, so it can prove nothing and no stage waits for it. */
    bool not_ready;
    double soak_since;
    enum trouble trouble;
    jv cause;
};

enum stage_state { STAGE_PENDING, STAGE_UPGRADING, STAGE_SOAKING, STAGE_AWAITING_APPROVAL, STAGE_PASSED, STAGE_FAILED };

struct stage_standing {
    enum stage_state state;
    int size, members, granted, done, selected;
    int left; /* So many other members could join it. */
    double soak_ends;
};

/* How the campaign stands. standing.c works it out. */
struct standing {
    int stage; /* This is the first stage that has not passed, or the number of stages. */
    struct stage_standing stages[MOST_STAGES];
    int done, pending, under_way, failed, lacks, behind, outdated, unsure, healthy, returning, awaiting_jobs;
    bool begun;  /* There is something for the stages to prove. */
    bool proven; /* The record is to say that all stages have passed. */
    const struct member *troubled;
    jv failure; /* This is for the record, or null. */
    jv waits;   /* No member gets the new driver, for this {for, cause, fix, until}. It is null if they may. */
    jv faults;
};

struct campaign {
    const char *key;
    struct maintenance_policy *policy;
    struct rollout *rollout;
    TAILQ_HEAD(, member) members;
    int size;
    struct map groups;
    jv wanted; /* This is the strategy's `revision`. */
    jv record; /* See record.h. It is null if the policy has no stages. */
    struct standing standing;
    const struct group *group;     /* Only members of this group may start. */
    const struct member *yielding; /* It is to give its slot to an idle node. */
    uint64_t told;                 /* This is a hash of what the members were last told. */
    bool touched;
};

extern struct map campaigns;
#define each_member(it, campaign) \
    for (struct member *it = TAILQ_FIRST(&(campaign)->members); it; it = TAILQ_NEXT(it, in_campaign))

/* Gives each touched node to its policy and its campaigns. Then it follows their records, and touches the nodes that a
 * change in one bears on. The strategies have read their tables. */
void campaigns_update(void);
/* Frees the campaigns that have no member. */
void campaigns_settle(void);
/* Takes all nodes out of their policies, and touches them. */
void campaigns_release(void);

/* Whether members need a stage's permission: the policy has stages, and they have not all passed for this revision. */
bool campaign_is_staged(const struct campaign *campaign);
/* Whether it is staged, or has a member that is pending or under way. */
bool campaign_is_at_work(const struct campaign *campaign);
/* Whether it is staged, and has a proven driver to keep. */
bool campaign_keeps_proven(const struct campaign *campaign);
/* Whether it keeps one, and the cluster really has that beside the candidate. */
bool campaign_can_roll_back(const struct campaign *campaign);
bool campaign_has_failed(const struct campaign *campaign);
bool campaign_rolls_back(const struct campaign *campaign);
bool campaign_has_passed(const struct campaign *campaign, int stage);
/* How many nodes that the policy selects each older policy has, by that one's name. It is lent. */
jv policy_overlaps(const struct maintenance_policy *policy);

static inline bool member_is_queued(const struct member *member)
{
    return member->list >= QUEUE_CORDONED && member->list <= QUEUE_NOT_READY && !member->granted;
}

static inline bool member_is_under_way(const struct member *member)
{
    return member->list >= LIST_RESERVED && member->list <= LIST_FAILED;
}
