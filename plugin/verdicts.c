#include "plugin/verdicts.h"

#include "common/base/buffer.h"
#include "common/base/loop.h"
#include "plugin/log.h"
#include "plugin/scan.h"
#include "plugin/settings.h"

#include <stdio.h>

/* Only unhealthy cards have one. */
static struct verdict {
    char address[ADDRESS_BYTES], trouble[200];
    double doubted_since; /* 0 while it is not doubted */
} * verdicts;
static size_t count;
static void (*changed)(void);

void verdicts_watch(void (*on_change)(void))
{
    changed = on_change;
}

static struct verdict *find(const char *address)
{
    for (size_t i = 0; i < count; i++) {
        if (!strcmp(verdicts[i].address, address))
            return &verdicts[i];
    }
    return NULL;
}

static void lift(struct verdict *verdict, const char *why)
{
    note("the card at %s %s", verdict->address, why);
    *verdict = verdicts[--count];
    if (changed)
        changed();
}

void verdict_set(const char *address, const char *trouble)
{
    struct verdict *verdict = find(address);
    if (verdict && !trouble)
        lift(verdict, "is healthy again");
    if (!trouble || !*address || strlen(address) >= ADDRESS_BYTES || (!verdict && count == MAX_CARDS))
        return;
    bool is_news = !verdict;
    if (is_news) {
        note("the card at %s is unhealthy: %s", address, trouble);
        verdicts = reallocate(verdicts, ++count * sizeof *verdicts);
        verdict = &verdicts[count - 1];
    }
    *verdict = (struct verdict){0};
    snprintf(verdict->address, sizeof verdict->address, "%s", address);
    snprintf(verdict->trouble, sizeof verdict->trouble, "%s", trouble);
    if (is_news && changed)
        changed();
}

const char *verdict_of(const char *address)
{
    const struct verdict *verdict = find(address);
    return verdict ? verdict->trouble : NULL;
}

void verdict_doubt(const char *address)
{
    for (size_t i = count; i-- > 0;) {
        struct verdict *verdict = &verdicts[i];
        if (address && strcmp(verdict->address, address) != 0)
            continue;
        if (!verdict->doubted_since)
            verdict->doubted_since = steady_now();
        else if (steady_now() - verdict->doubted_since >= VERDICT_GRACE_SCANS * settings.scan_seconds)
            lift(verdict, "is offered again, unchecked, as its health can no longer be read");
    }
}

void verdicts_trust(void)
{
    for (size_t i = 0; i < count; i++)
        verdicts[i].doubted_since = 0;
}

static enum source_state state;

enum source_state source_state(void)
{
    return state;
}

void source_report(const char *source, const char *error)
{
    static struct complaint last;
    if (error)
        complain(&last, "cannot read health from %s: %s", source, error);
    else if (state == SOURCE_FAILED)
        complain(&last, "reading health from %s again", source);
    state = error ? SOURCE_FAILED : SOURCE_ANSWERED;
}
