/* Each policy gives every ID a rank, and the IDs with the lowest ranks are taken. So no request costs more than two
 * sorts, however many cards and IDs it asks for. */
#include "plugin/policy.h"

#include <stdlib.h>

struct candidate {
    char *id;
    int place; /* in the request, where the IDs that must be included count as the first */
    int rank, tie_break;
    bool required;
};

static int by_id(const void *left, const void *right)
{
    const struct candidate *a = *(struct candidate *const *)left, *b = *(struct candidate *const *)right;
    int order = strcmp(a->id, b->id);
    return order ? order : a->place - b->place;
}

static int by_rank(const void *left, const void *right)
{
    const struct candidate *a = *(struct candidate *const *)left, *b = *(struct candidate *const *)right;
    if (a->required != b->required)
        return a->required ? -1 : 1;
    return a->rank != b->rank ? a->rank - b->rank : a->tie_break - b->tie_break;
}

/* The request's IDs in bytewise order, each once. Pointers are much quicker to sort than the structs. */
struct candidates {
    struct candidate **items;
    int count, available, required;
};

static struct candidates collect(const Choice *choice, struct pool *pool)
{
    int required = (int)choice->n_must_include_deviceids, total = required + (int)choice->n_available_deviceids;
    struct candidate *storage = pool_take(pool, (size_t)total * sizeof *storage);
    struct candidates all = {.items = pool_take(pool, (size_t)total * sizeof(struct candidate *))};
    for (int i = 0; i < total; i++) {
        char *id = i < required ? choice->must_include_deviceids[i] : choice->available_deviceids[i - required];
        storage[i] = (struct candidate){.id = id, .place = i, .required = i < required};
        all.items[i] = &storage[i];
    }
    qsort(all.items, (size_t)total, sizeof(struct candidate *), by_id);
    const struct candidate *previous = NULL;
    for (int i = 0; i < total; i++) {
        struct candidate *this = all.items[i];
        bool repeats = previous && !strcmp(this->id, previous->id);
        all.available += !this->required && (!repeats || previous->required);
        all.required += this->required && !repeats;
        if (!repeats)
            all.items[all.count++] = this;
        previous = this;
    }
    return all;
}

/* A card's ID that comes first in the request goes before all other IDs. If one is required, it is that one. */
static void rank_for_none(struct candidate **card, int count)
{
    struct candidate *first = card[0];
    for (int i = 0; i < count; i++) {
        card[i]->rank = 1;
        card[i]->tie_break = card[i]->place;
        first = card[i]->place < first->place ? card[i] : first;
    }
    first->rank = 0;
}

/* An ID's turn comes when its card has only it and the larger IDs left. The more those are, the sooner that is. */
static void rank_for_balanced(struct candidate **card, int count)
{
    for (int i = count - 1, left = 0; i >= 0; i--) {
        left += !card[i]->required;
        card[i]->rank = -left;
    }
}

static bool share_a_card(const char *left, const char *right)
{
    while (*left && *left != '-' && *left == *right)
        left++, right++;
    return (!*left || *left == '-') && (!*right || *right == '-');
}

static void rank(enum policy policy, struct candidates *all)
{
    for (int i = 0; i < all->count; i++)
        all->items[i]->tie_break = i;
    for (int start = 0, end = 0; start < all->count; start = end) {
        while (end < all->count && share_a_card(all->items[start]->id, all->items[end]->id))
            end++;
        if (policy == POLICY_NONE)
            rank_for_none(all->items + start, end - start);
        else if (policy == POLICY_BALANCED)
            rank_for_balanced(all->items + start, end - start);
    }
}

static Preference *choose(enum policy policy, const Choice *choice, struct pool *pool, struct status *status)
{
    scoped_pool scratch = {0};
    struct candidates all = collect(choice, &scratch);
    int size = choice->allocation_size;
    if (size < 0)
        return status_set(status, STATUS_INVALID_ARGUMENT, "AllocationSize (%d) is negative", size);
    if (size > all.available)
        return status_set(status, STATUS_UNKNOWN,
                          "AllocationSize (%d) is greater than the number of available device IDs (%d)", size,
                          all.available);
    if (size < all.required)
        return status_set(status, STATUS_INVALID_ARGUMENT,
                          "AllocationSize (%d) is less than the number of device IDs that must be included (%d)", size,
                          all.required);
    rank(policy, &all);
    qsort(all.items, (size_t)all.count, sizeof(struct candidate *), by_rank);
    Preference *preference = pool_message(pool, &preference__descriptor);
    preference->deviceids = pool_take(pool, (size_t)size * sizeof *preference->deviceids);
    for (int i = 0; i < size; i++)
        preference->deviceids[preference->n_deviceids++] = all.items[i]->id;
    return preference;
}

PreferenceAnswer *policy_prefer(enum policy policy, const PreferenceRequest *request, struct pool *pool,
                                struct status *status)
{
    PreferenceAnswer *answer = pool_message(pool, &preference_answer__descriptor);
    answer->n_container_responses = request->n_container_requests;
    answer->container_responses = pool_take(pool, request->n_container_requests * sizeof(Preference *));
    for (size_t i = 0; i < request->n_container_requests; i++) {
        answer->container_responses[i] = choose(policy, request->container_requests[i], pool, status);
        if (status->code)
            return NULL;
    }
    return answer;
}
