/* Takes the cards' health from the Level Zero sidecar. A round asks about one card after another: first whether its
 * parts are good, and if so how hot they are. Each call has a deadline, and nothing else waits for it. */
#pragma once

enum { SIDECAR_CALL_SECONDS = 5 };

/* Starts a round over the inventory's cards, unless the last one is still going on. */
void levelzero_refresh(void);
void levelzero_stop(void);
