/* What the source of health has said of each card, by PCI address. A card of which it has said nothing is healthy.
 *
 * An unhealthy verdict outlives the loss of its source for a while, so that a restart of the source does not send pods
 * to a broken card. It does not stand for ever, because nothing could then lift it. */
#pragma once
#include <stdbool.h>

enum { VERDICT_GRACE_SCANS = 6 };

/* The function is called whenever a card turns healthy or unhealthy. */
void verdicts_watch(void (*on_change)(void));
/* `trouble` says what is wrong, and is NULL for a healthy card. The same goes for the result of verdict_of. */
void verdict_set(const char *address, const char *trouble);
const char *verdict_of(const char *address);
/* The source could not be asked about this card, or about any if `address` is NULL. A verdict lapses when that has gone
 * on for VERDICT_GRACE_SCANS. */
void verdict_doubt(const char *address);
/* The source is back, and it reports only what changes. So every verdict stands again. */
void verdicts_trust(void);

/* How the last attempt to ask the source ended. */
enum source_state { SOURCE_PENDING, SOURCE_ANSWERED, SOURCE_FAILED };
enum source_state source_state(void);
/* `error` is NULL if the source has answered. A change is logged. */
void source_report(const char *source, const char *error);
