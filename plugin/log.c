#include "plugin/log.h"

#include "common/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void write_line(struct complaint *last, const char *format, va_list arguments)
{
    struct complaint text = {0};
    vsnprintf(text.line, sizeof text.line, format, arguments);
    if (!strcmp(text.line, last->line))
        return;
    *last = text;
    scoped_buffer line = {0};
    buffer_add_text(&line, "rigger gpu-plugin: ");
    for (const unsigned char *at = (const unsigned char *)text.line; *at; at++)
        buffer_printf(&line, *at < ' ' || *at > '~' ? "\\x%02x" : "%c", *at);
    buffer_add_text(&line, "\n");
    fputs(line.bytes, stderr);
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(&(struct complaint){0}, format, arguments);
    va_end(arguments);
}

void quit(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(&(struct complaint){0}, format, arguments);
    va_end(arguments);
    exit(status);
}

void complain(struct complaint *last, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(last, format, arguments);
    va_end(arguments);
}
