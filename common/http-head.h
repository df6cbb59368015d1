/* Reads the head of an HTTP/1 request. It touches nothing else, so any thread may call it. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { HEAD_MAX_BYTES = 16 << 10 };

struct http_head {
    const char *method, *path; /* within the text; the path lacks its query */
    size_t length;             /* of the body */
    bool last;                 /* the client wants no more from this connection */
    int refusal;               /* 0, or the status to refuse it with */
    const char *cause;         /* of that; a literal */
};

/* The length of the head that `bytes` starts with, its blank line included; 0 if that has not come yet. */
size_t http_head_length(const char *bytes, size_t length);
/* `text` is a whole head, and is cut up in place. */
struct http_head http_head_parse(char *text, size_t length);
