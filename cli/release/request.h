/* Sends the requests of a command that takes one step after another, and that is safe to run again.
 *
 * A request that is throttled, fails in the server or loses its connection is sent again, so every write must be safe
 * to repeat. Any other failure ends the program with status 1. */
#pragma once
#include "common/base/value.h"

/* Consumes the result and gives it back. If it is an error, the program ends with "CONTEXT: CAUSE". */
jv or_die(const char *context, jv result);

/* Gives the server's answer, or null if there is no such object. `content_type` is NULL for a request with no body. */
must_use jv request(const char *method, const char *path, const char *content_type, jv body);
/* Calls `visit` for each item of a list, a page at a time. It returns false if the server has no such kind. */
bool request_each(const char *path, void (*visit)(jv item, void *data), void *data);
/* Gives all items of a list. There are none if the server has no such kind. */
must_use jv request_list(const char *path);
/* Sends a merge patch that holds only if the object is still as `seen`. It returns false if it has changed or gone
 * since. */
bool request_patch(const char *path, jv seen, jv patch);

/* Gives the time until which a wait that starts now may last, by --timeout. */
double wait_deadline(void);
/* Sleeps before the caller looks again. Past the deadline, the program ends with "SUBJECT: OTHERWISE". */
void wait_or_die(double deadline, const char *subject, const char *otherwise);
void wait_seconds(double seconds);
