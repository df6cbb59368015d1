#include "plugin/card.h"

#include "common/base/buffer.h"

#include <stdlib.h>

void cards_add(struct cards *cards, struct card *card)
{
    cards->items = reallocate(cards->items, (cards->count + 1) * sizeof *cards->items);
    cards->items[cards->count++] = *card;
    card->nodes = card->mounts = card->management_nodes = (struct texts){0};
}

static int by_name(const void *name, const void *card)
{
    return strcmp(name, ((const struct card *)card)->name);
}

static int by_names(const void *left, const void *right)
{
    return by_name(((const struct card *)left)->name, right);
}

void cards_sort(struct cards *cards)
{
    if (cards->count)
        qsort(cards->items, cards->count, sizeof *cards->items, by_names);
}

struct card *cards_find(const struct cards *cards, const char *name)
{
    return cards->count ? bsearch(name, cards->items, cards->count, sizeof *cards->items, by_name) : NULL;
}

void card_free(struct card *card)
{
    texts_free(&card->nodes);
    texts_free(&card->mounts);
    texts_free(&card->management_nodes);
}

void cards_free(struct cards *cards)
{
    for (size_t i = 0; i < cards->count; i++)
        card_free(&cards->items[i]);
    free(cards->items);
    *cards = (struct cards){0};
}
