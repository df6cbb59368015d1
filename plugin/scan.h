/* Finds the vendor's cards in /sys/class/drm, and their device nodes in /dev. It only reads, and remembers nothing.
 *
 * A card with odd content is left out, and the others are not affected. Every name that comes out is plain ASCII, so it
 * is safe in a path, a resource name and a protobuf string. */
#pragma once
#include "plugin/card.h"

enum { MAX_CARDS = 1024, CARD_MAX_PATHS = 32 };

/* Adds the cards in the order of their names, and a line to `remarks` for each card that has a fault. It returns false
 * if it could not look at all. */
bool scan_cards(struct cards *cards, struct texts *remarks);
/* Whether the card's PCI device is now bound to a driver other than the card's, as it is for a virtual machine. */
bool scan_has_other_driver(const struct card *card);
/* How many cards there may be, given how many IDs each has. */
size_t scan_card_limit(void);
