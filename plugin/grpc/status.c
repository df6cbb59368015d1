#include "plugin/grpc/status.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

void *status_set(struct status *status, enum status_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(status->text, sizeof status->text, format, arguments);
    va_end(arguments);
    status->code = code;
    return NULL;
}

void status_encode(struct buffer *out, const char *text)
{
    buffer_add_text(out, "");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool ends_in_space = *at == ' ' && !at[1]; /* HTTP/2 forbids that. */
        if (*at < ' ' || *at > '~' || *at == '%' || ends_in_space)
            buffer_printf(out, "%%%02X", *at);
        else
            buffer_add(out, at, 1);
    }
}

void status_decode(struct buffer *out, const char *value)
{
    buffer_add_text(out, "");
    for (const char *at = value; *at; at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        buffer_add(out, &byte, 1);
    }
}
