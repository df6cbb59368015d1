#include "plugin/inventory.h"

#include "plugin/log.h"
#include "plugin/scan.h"

#include <string.h>

static struct cards known;
static struct texts known_remarks;

static bool is_present(const struct card *card)
{
    return card && !card->vanished;
}

/* The kernel gives a card the lowest free number when its driver is bound again. */
static bool is_renamed(const struct card *old, const struct cards *found)
{
    for (size_t i = 0; *old->address && i < found->count; i++) {
        const struct card *card = &found->items[i], *before = cards_find(&known, card->name);
        bool was_there = is_present(before) && !strcmp(before->address, card->address);
        if (!strcmp(card->address, old->address) && !was_there)
            return true;
    }
    return false;
}

static bool was_removed_by_its_parent(const struct card *old, const struct cards *found)
{
    for (size_t i = 0; *old->parent && i < found->count; i++) {
        if (!strcmp(found->items[i].address, old->parent))
            return found->items[i].virtual_functions != old->siblings;
    }
    return false;
}

/* NULL if nothing shows that the card has gone on purpose. */
static const char *explain_absence(const struct card *old, const struct cards *found)
{
    if (is_renamed(old, found))
        return "it has another name now";
    if (was_removed_by_its_parent(old, found))
        return "the number of virtual functions was changed";
    return scan_has_other_driver(old) ? "it was given to another driver" : NULL;
}

static void compare_with_known(struct card *card, void (*on_new_paths)(const struct card *card))
{
    const struct card *old = cards_find(&known, card->name);
    bool is_same = old && !strcmp(old->address, card->address);
    /* A driver that is being unbound loses its link before its card, which must not move to another resource. */
    if (is_same && card->driver_is_assumed)
        memcpy(card->driver, old->driver, sizeof card->driver);
    if (is_same && old->vanished)
        note("%s is back", card->name);
    else if (old && !is_same)
        note("%s is now the card at %s, and no longer that at %s", card->name, card->address, old->address);
    bool has_same_paths = is_present(old) && texts_equal(&old->nodes, &card->nodes) &&
                          texts_equal(&old->mounts, &card->mounts) && old->virtual_functions == card->virtual_functions;
    if (on_new_paths && !has_same_paths)
        on_new_paths(card);
}

static void keep_vanished(struct cards *found)
{
    struct cards vanished = {0};
    for (size_t i = 0; i < known.count && found->count + vanished.count < scan_card_limit(); i++) {
        struct card old = known.items[i];
        if (cards_find(found, old.name))
            continue;
        const char *explanation = explain_absence(&old, found);
        if (explanation) {
            note("%s is dropped, as %s", old.name, explanation);
            continue;
        }
        if (!old.vanished)
            note("%s has vanished, and is unhealthy until it is back", old.name);
        old.vanished = true;
        old.nodes = old.mounts = old.management_nodes = (struct texts){0};
        cards_add(&vanished, &old);
    }
    for (size_t i = 0; i < vanished.count; i++)
        cards_add(found, &vanished.items[i]);
    cards_free(&vanished);
    cards_sort(found);
}

bool inventory_update(void (*on_new_paths)(const struct card *card))
{
    struct cards found = {0};
    struct texts remarks = {0};
    bool could_look = scan_cards(&found, &remarks);
    bool has_news = !texts_equal(&remarks, &known_remarks);
    for (size_t i = 0; has_news && i < remarks.count; i++) {
        if (!texts_have(&known_remarks, remarks.items[i]))
            note("%s", remarks.items[i]);
    }
    for (size_t i = 0; i < found.count; i++)
        compare_with_known(&found.items[i], on_new_paths);
    keep_vanished(&found);
    inventory_forget();
    known = found;
    known_remarks = remarks;
    return could_look;
}

const struct cards *inventory(void)
{
    return &known;
}

void inventory_forget(void)
{
    cards_free(&known);
    texts_free(&known_remarks);
}
