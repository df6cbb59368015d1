/* Learns how many devices is usual among nodes with the same hardware.
 *
 * A count is usual if more than half of a group have it, and at least two nodes. A node's change costs the same however
 * large its group is, except for the rare one that changes what is usual. */
#pragma once
#include <sys/queue.h>

/* The caller owns this, sets `node` and zeroes the rest. It must leave its group before it is freed. */
struct like_member {
    const char *node;
    struct like_group *group;
    double count;
    LIST_ENTRY(like_member) link;
};

/* Moves the member to the group of that key, with that count, or out of any group if the key is NULL. If that changes
 * what is usual, `concerned` is called for each node that has, or had, fewer. */
void like_nodes_set(struct like_member *member, const char *key, double count, void (*concerned)(const char *node));
/* The usual count in the member's group, or 0 if there is none. */
double like_nodes_usual(const struct like_member *member);
