/* Carries commits between stages, by nng's publish and subscribe over Unix sockets. A process has one publisher and one
 * subscriber at most.
 *
 * Messages can be lost. The subscriber therefore passes on only an unbroken sequence of commits that starts with a
 * whole one, which is one with all rows. After a gap it reconnects, and a publisher answers each new connection with a
 * whole commit.
 *
 * The sockets are never closed, because nng 1.5 can deadlock in nng_close. */
#pragma once
#include "common/stage/lines.h"

/* `on_join` runs on the loop after a subscriber has connected. It must see to it that a whole commit is sent. */
must_use jv bus_publish_as(const char *folder, const char *stage, void (*on_join)(void));
/* Sends the pieces as one message, unless there is no subscriber. */
void bus_send(const struct span *pieces, size_t count);

must_use jv bus_subscribe_to(const char *folder, const char *stage,
                             void (*on_message)(const struct commit *commit, struct span message));
/* A message is freed when `on_message` returns, unless that calls the first of these. It then lasts until the second.
 */
void bus_keep_message(void);
void bus_free_kept(void);
/* Reconnects the subscriber, unless it is already waiting for a whole commit. */
void bus_ask_for_whole(void);
