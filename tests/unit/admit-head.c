/* Where an HTTP request ends, and which heads are refused. */
#include "common/http-head.h"
#include "tests/unit/check.h"

#include <stdlib.h>

#define POST "POST /pods?timeout=10s HTTP/1.1\r\n"

/* The refusal's status, or [method, path, length, last], or null if the head is not whole. */
static jv read_head(const char *text)
{
    size_t length = http_head_length(text, strlen(text));
    if (!length)
        return jv_null();
    char *copy = copy_text(text);
    struct http_head head = http_head_parse(copy, length);
    jv read = head.refusal ? jv_number(head.refusal)
                           : JV_ARRAY(jv_string(head.method), jv_string(head.path),
                                      jv_number(head.length > 1000 ? 1000 : (double)head.length), jv_bool(head.last));
    free(copy);
    return read;
}

static const struct {
    const char *name, *text, *expected;
} cases[] = {
    {"a request with its body", POST "content-length:  7 \r\n\r\nA: b\r\n\r\n", "['POST','/pods',7,false]"},
    {"a head that lacks its last byte", POST "\r", "null"},
    {"bare newlines, and HTTP/1.0", "GET / HTTP/1.0\n\n", "['GET','/',0,true]"},
    {"a wish to close", POST "Connection: TE, Close\r\n\r\n", "['POST','/pods',0,true]"},
    {"a huge length does not wrap round", POST "Content-Length: 18446744073709551617\r\n\r\n",
     "['POST','/pods',1000,false]"},
    {"two lengths", POST "Content-Length: 1\r\nContent-Length: 2\r\n\r\n", "400"},
    {"a negative length", POST "Content-Length: -1\r\n\r\n", "400"},
    {"a blank before the colon", POST "Content-Length : 1\r\n\r\n", "400"},
    {"a folded header", POST "A: b\r\n Content-Length: 1\r\n\r\n", "400"},
    {"a chunked body", POST "Transfer-Encoding: chunked\r\n\r\n", "411"},
    {"HTTP/2", "PRI * HTTP/2.0\r\n\r\n", "505"},
    {"no request at all", "hello\r\n\r\n", "400"},
};

int main(void)
{
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check_value(read_head(cases[i].text), cases[i].expected, cases[i].name);
    return checks_end();
}
