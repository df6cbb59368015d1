/* An HTTP/1.1 server for webhooks, metrics and probes. nng's threads read and write, so a slow client holds up nobody;
 * a handler sees a request only once it is whole. A server lasts as long as the process. */
#pragma once
#include "common/buffer.h"
#include "common/value.h"

struct http_request {
    const char *method;
    const char *path; /* without its query */
    const char *body; /* with a NUL after it */
    size_t length;
};

/* Starts as 200, text/plain and empty. */
struct http_response {
    int status;
    const char *type; /* a literal */
    struct buffer body;
};

struct http_service {
    const char *address;      /* HOST:PORT, [IPV6]:PORT, or :PORT for all addresses; port 0 takes a free one */
    const char *certificates; /* a folder with tls.crt and tls.key, read again when they change; NULL for plain HTTP */
    size_t max_body;          /* a longer one gets 413 */
    /* False: `handle` runs on the loop. True: it runs on one of nng's threads, maybe on several at once, and answers
     * while the loop is busy. It may then touch no table, and no jv but those that it makes itself. */
    bool on_thread;
    void (*handle)(const struct http_request *request, struct http_response *response); /* for every path and method */
};

/* The port on which it now listens, or an error. The service is copied. */
must_use jv http_serve(const struct http_service *service);
