/* The allocation policies: worked examples, and seeded requests against the rules as the manual words them. */
#include "plugin/policy.h"
#include "plugin/texts.h"
#include "tests/unit/check.h"

#include <stdlib.h>

enum { ROUNDS = 3000 };

/* "1-0 2-1" stands for card1-0 and card2-1. */
static struct texts ids_of(const char *words)
{
    struct texts ids = {0};
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        texts_add(&ids, "card%.*s", (int)length, words);
    }
    return ids;
}

/* The answer, sorted. */
static struct texts ask(enum policy policy, const struct texts *available, const struct texts *required, int size,
                        struct status *status)
{
    scoped_pool pool = {0};
    struct texts answer = {0};
    Choice choice = CHOICE__INIT;
    choice.available_deviceids = available->items;
    choice.n_available_deviceids = available->count;
    choice.must_include_deviceids = required->items;
    choice.n_must_include_deviceids = required->count;
    choice.allocation_size = size;
    PreferenceRequest request = {.n_container_requests = 1, .container_requests = (Choice *[]){&choice}};
    const PreferenceAnswer *all = policy_prefer(policy, &request, &pool, status);
    for (size_t i = 0; all && i < all->container_responses[0]->n_deviceids; i++)
        texts_add(&answer, "%s", all->container_responses[0]->deviceids[i]);
    texts_sort(&answer);
    return answer;
}

enum { EVERY_POLICY = -1 };

/* An expected answer that starts with "!" is a part of an error. */
static const struct example {
    const char *name;
    int policy, size;
    const char *available, *required, *expected;
} examples[] = {
    {"none does not sort", POLICY_NONE, 1, "1-1 1-0 0-1 0-0", "", "1-1"},
    {"none takes distinct cards", POLICY_NONE, 3, "2-0 2-1 0-1 2-2 1-0", "", "2-0 0-1 1-0"},
    {"none goes round again", POLICY_NONE, 3, "0-2 0-0 1-1 0-1", "", "0-2 1-1 0-0"},
    {"balanced breaks a tie by name", POLICY_BALANCED, 1, "1-1 0-1 1-0 0-0", "", "0-0"},
    {"balanced takes the card with most left", POLICY_BALANCED, 1, "0-2 1-2 1-1", "", "1-1"},
    {"balanced may take one card twice", POLICY_BALANCED, 3, "0-3 1-3 1-1 1-2", "", "1-1 1-2 0-3"},
    {"card10 comes before card2", POLICY_BALANCED, 3, "2-0 10-0 2-1 10-1", "", "10-0 2-0 10-1"},
    {"share 10 comes before share 2", POLICY_BALANCED, 1, "0-2 0-10 0-9", "", "0-10"},
    {"packed spills over", POLICY_PACKED, 3, "1-0 0-3 1-1 0-2", "", "0-2 0-3 1-0"},
    {"packed goes by name, not by use", POLICY_PACKED, 1, "0-0 0-1 0-2 1-2", "", "0-0"},
    {"card1 comes before card10", POLICY_PACKED, 2, "2-0 10-0 1-0", "", "1-0 10-0"},
    {"none counts a required card as taken", POLICY_NONE, 2, "0-0 1-0 0-1 2-0", "0-1", "0-1 1-0"},
    {"balanced keeps what is required", POLICY_BALANCED, 2, "0-0 0-1 1-0 1-1 2-0", "2-0", "2-0 0-0"},
    {"packed keeps what is required", POLICY_PACKED, 2, "1-1 0-0 1-0 0-1", "1-1", "1-1 0-0"},
    {"too few IDs are an error", EVERY_POLICY, 2, "0-0", "",
     "!AllocationSize (2) is greater than the number of available device IDs (1)"},
    {"a size of 0 gets nothing", EVERY_POLICY, 0, "0-0 1-0", "", ""},
    {"a negative size is an error", EVERY_POLICY, -1, "0-0", "", "!negative"},
    {"more required IDs than the size are an error", EVERY_POLICY, 1, "0-0 0-1", "0-0 0-1", "!must be included (2)"},
    {"a repeated ID counts once", EVERY_POLICY, 2, "0-0 0-0", "", "!available device IDs (1)"},
    {"a repeated required ID counts once", EVERY_POLICY, 2, "0-0 0-0 0-1", "0-0 0-0", "0-0 0-1"},
    {"a required ID is kept though it is not listed as available", EVERY_POLICY, 1, "0-0", "1-0", "1-0"},
};

static bool passes(const struct example *example, enum policy policy)
{
    struct status status = {0};
    scoped_texts available = ids_of(example->available);
    scoped_texts required = ids_of(example->required);
    scoped_texts expected = ids_of(example->expected);
    scoped_texts answer = ask(policy, &available, &required, example->size, &status);
    texts_sort(&expected);
    if (*example->expected == '!')
        return status.code && strstr(status.text, example->expected + 1);
    return !status.code && texts_equal(&answer, &expected);
}

/* The rules, one pick at a time. */

static long card_of(const char *id)
{
    return strtol(id + strlen("card"), NULL, 10);
}

static int on_card(const struct texts *ids, const char *id)
{
    int count = 0;
    for (size_t i = 0; i < ids->count; i++)
        count += card_of(ids->items[i]) == card_of(id);
    return count;
}

static bool is_better(enum policy policy, const char *id, const char *best, const struct texts *available,
                      const struct texts *taken)
{
    if (policy == POLICY_NONE)
        return !on_card(taken, id) && on_card(taken, best);
    int lead = (on_card(available, id) - on_card(taken, id)) - (on_card(available, best) - on_card(taken, best));
    return policy == POLICY_BALANCED && lead ? lead > 0 : strcmp(id, best) < 0;
}

static struct texts pick_slowly(enum policy policy, const struct texts *available, const struct texts *required,
                                int size)
{
    struct texts taken = {0};
    for (size_t i = 0; i < required->count; i++)
        texts_add(&taken, "%s", required->items[i]);
    while (taken.count < (size_t)size) {
        const char *best = "";
        for (size_t i = 0; i < available->count; i++) {
            const char *id = available->items[i];
            if (!texts_have(&taken, id) && (!*best || is_better(policy, id, best, available, &taken)))
                best = id;
        }
        texts_add(&taken, "%s", best);
    }
    texts_sort(&taken);
    return taken;
}

static uint64_t random_state;

static int below(size_t limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (int)((random_state >> 33U) % limit);
}

static void make_request(struct texts *available, struct texts *required)
{
    int cards = 1 + below(13), shares = 1 + below(13);
    for (int tries = below(24); tries > 0; tries--) {
        char id[32];
        int card = below((size_t)cards);
        snprintf(id, sizeof id, "card%d-%d", card, below((size_t)shares));
        if (texts_have(available, id))
            continue;
        texts_add(available, "%s", id);
        if (below(6) == 0)
            texts_add(required, "%s", id);
    }
}

static bool holds_all(const struct texts *whole, const struct texts *part)
{
    bool holds = true;
    for (size_t i = 0; i < part->count; i++)
        holds &= texts_have(whole, part->items[i]);
    return holds;
}

static const char *fault_in_round(enum policy policy)
{
    struct status status = {0};
    scoped_texts available = {0};
    scoped_texts required = {0};
    make_request(&available, &required);
    int size = (int)required.count + below(available.count - required.count + 1);
    scoped_texts answer = ask(policy, &available, &required, size, &status);
    scoped_texts expected = pick_slowly(policy, &available, &required, size);
    if (status.code || answer.count != (size_t)size)
        return "the answer has the wrong size";
    if (!holds_all(&answer, &required))
        return "a required ID is missing";
    if (!holds_all(&available, &answer))
        return "an ID is not available";
    return texts_equal(&answer, &expected) ? NULL : "the answer is not the rule's";
}

int main(void)
{
    for (const struct example *example = examples; example < examples + sizeof examples / sizeof *examples; example++) {
        bool holds = true;
        for (int policy = POLICY_NONE; policy <= POLICY_PACKED; policy++)
            holds &= (example->policy != policy && example->policy != EVERY_POLICY) || passes(example, policy);
        check(holds, example->name);
    }
    const char *fault = NULL;
    int seed = 0;
    while (!fault && seed < ROUNDS) {
        random_state = (uint64_t)++seed;
        fault = fault_in_round(seed % 3);
    }
    if (!check(!fault, "an answer has the right size, holds what is required, is available, and follows the rule"))
        printf("# seed %d: %s\n", seed, fault);
    return checks_end();
}
