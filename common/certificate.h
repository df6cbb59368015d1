/* Keeps an HTTP server's certificate as it is in a folder: tls.crt and tls.key. Only common/http.c needs this. */
#pragma once
#include "common/value.h"

#include <nng/nng.h>

/* Loads the pair, and again after each change. Null, or an error. A later pair that cannot be read is logged, and the
 * one before it stays. An accept that is under way has the old pair, so `accepting` is cancelled on a change. */
must_use jv certificate_follow(nng_stream_listener *listener, nng_aio *accepting, const char *folder);
