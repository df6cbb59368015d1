/* A GPU, as sysfs shows it. With SR-IOV, each virtual function is a card of its own. */
#pragma once
#include "plugin/texts.h"

enum { CARD_NAME_BYTES = 13, DRIVER_BYTES = 33, ADDRESS_BYTES = 64 };

struct card {
    char name[CARD_NAME_BYTES]; /* such as card0 */
    char driver[DRIVER_BYTES];
    bool driver_is_assumed;      /* The card has no link to a driver. */
    char address[ADDRESS_BYTES]; /* This is its PCI address, or empty. */
    int numa_node;               /* -1 is none. */

    /* A card that has virtual functions is not offered to containers, but it is monitored. */
    int virtual_functions;
    /* For a virtual function, these are the address of its physical function, and how many functions that has. */
    char parent[ADDRESS_BYTES];
    int siblings;

    /* These are paths: the device nodes and mounts that a container gets, and the nodes that only a monitor gets. */
    struct texts nodes, mounts, management_nodes;

    bool vanished; /* An earlier scan found it, and the last one did not. */
};

struct cards {
    struct card *items; /* They are sorted by name, once cards_sort has been called. */
    size_t count;
};

/* Moves the card to the end of the list, and leaves it without paths. */
void cards_add(struct cards *cards, struct card *card);
void cards_sort(struct cards *cards);
struct card *cards_find(const struct cards *cards, const char *name); /* The list must be sorted. NULL is none. */
void cards_free(struct cards *cards);
void card_free(struct card *card);

/* The list is evaluated more than once, and must not change meanwhile. */
#define each_card(card, cards) \
    for (struct card *card = (cards)->items; card && card < (cards)->items + (cards)->count; card++)
