/* The request line, and the three headers that say where a request ends. What is ambiguous is refused. */
#include "common/http-head.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define BLANKS " \t"

enum { BAD_REQUEST = 400, LENGTH_REQUIRED = 411, VERSION_NOT_SUPPORTED = 505 };

size_t http_head_length(const char *bytes, size_t length)
{
    const char *end = bytes + length;
    for (const char *at = bytes; (at = memchr(at, '\n', (size_t)(end - at)));) {
        at++;
        const char *next = at < end && *at == '\r' ? at + 1 : at;
        if (next < end && *next == '\n')
            return (size_t)(next + 1 - bytes);
    }
    return 0;
}

/* The first refusal stands. */
static void refuse(struct http_head *head, int status, const char *cause)
{
    if (head->refusal)
        return;
    head->refusal = status;
    head->cause = cause;
}

/* Without its line end and the blanks before that. NULL after the last. */
static char *next_line(char **rest)
{
    char *line = strsep(rest, "\n");
    for (size_t length = line ? strlen(line) : 0; length && strchr(BLANKS "\r", line[length - 1]);)
        line[--length] = '\0';
    return line;
}

static void read_request_line(struct http_head *head, char *line)
{
    const char *method = strsep(&line, " ");
    char *target = strsep(&line, " ");
    const char *version = line;
    if (!version || !*method || !*target) {
        refuse(head, BAD_REQUEST, "this is no HTTP request");
        return;
    }
    head->method = method;
    head->path = strsep(&target, "?");
    head->last = strcmp(version, "HTTP/1.1") != 0;
    if (head->last && strcmp(version, "HTTP/1.0") != 0)
        refuse(head, VERSION_NOT_SUPPORTED, "the version is not HTTP/1.1");
}

static void read_header(struct http_head *head, char *line, bool *has_length)
{
    const char *name = strsep(&line, ":");
    const char *value = line ? line + strspn(line, BLANKS) : NULL;
    if (!value || !*name || strpbrk(name, BLANKS)) {
        refuse(head, BAD_REQUEST, "a header is malformed");
    } else if (strcasecmp(name, "Transfer-Encoding") == 0) {
        refuse(head, LENGTH_REQUIRED, "the body is chunked");
    } else if (strcasecmp(name, "Connection") == 0) {
        head->last |= strcasestr(value, "close") != NULL;
    } else if (strcasecmp(name, "Content-Length") == 0) {
        if (*has_length || !*value || value[strspn(value, DIGITS)])
            refuse(head, BAD_REQUEST, "the body's length is not one number");
        head->length = strtoul(value, NULL, 10);
        *has_length = true;
    }
}

struct http_head http_head_parse(char *text, size_t length)
{
    struct http_head head = {.method = "", .path = ""};
    bool has_length = false;
    if (memchr(text, '\0', length))
        refuse(&head, BAD_REQUEST, "this is no HTTP request");
    text[length - 1] = '\0';
    read_request_line(&head, next_line(&text));
    for (char *line; (line = next_line(&text));) {
        if (*line)
            read_header(&head, line, &has_length);
    }
    return head;
}
