/* Answers the kubelet's liveness probe from the stage's own thread, so that a stage that is stuck gives no answer.
 *
 * Whatever a client sends gets the same empty "200 OK". The kernel discards the request, so no byte from the network
 * enters the process, and nothing that the stage knows leaves it. That is why a pure stage may have this port. */
#pragma once
#include "common/base/value.h"

/* Listens on an address as listener_open takes it, and answers from the event loop. Returns the port or an error. */
must_use jv liveness_serve(const char *address);
/* Answers the probes that are waiting. Long work calls this between its steps, so that it does not look stuck. All but
 * one call in a second return at once. */
void liveness_show_progress(void);
