/* Runs libcurl on the event loop, and sets it up to reach one server. Only the API client uses this.
 *
 * Requests share one HTTP/2 connection if the server allows it. Those that are `apart` share a second one. */
#pragma once
#include "common/base/value.h"
#include <curl/curl.h>

/* Takes the result of access_find. `finished` gets each transfer's CURLOPT_PRIVATE. Returns null or an error. */
must_use jv transport_open(jv access, void (*finished)(void *owner, CURLcode result));
/* The server's URL, with its login hidden. */
const char *transport_server(void);
/* A handle for the path, or with "*" for the server as a whole. It adds the headers that every request has. */
CURL *transport_prepare(const char *path, jv credentials, struct curl_slist **headers);
void transport_start(CURL *handle, bool apart);
void transport_flush(void); /* sends the started requests now, without waiting for the next turn */
void transport_end(CURL *handle, bool apart);
/* Call this whenever a transfer gets bytes. */
void transport_heard(bool apart);
/* Call this when a transfer has its answer's head. It returns whether that came over HTTP/2. */
bool transport_note_version(CURL *handle);
/* Sets how long the second connection rests between two reads while it is busy. */
void transport_batch_apart(double seconds);
/* Breaks the connections, which seem dead, so that no later request waits on them. */
void transport_hang_up(bool apart);
void header_add(struct curl_slist **headers, const char *name, const char *value);
