#include "plugin/texts.h"

#include "common/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void texts_add(struct texts *texts, const char *format, ...)
{
    va_list arguments;
    texts->items = reallocate(texts->items, (texts->count + 1) * sizeof *texts->items);
    va_start(arguments, format);
    if (vasprintf(&texts->items[texts->count++], format, arguments) < 0)
        abort();
    va_end(arguments);
}

bool texts_have(const struct texts *texts, const char *text)
{
    for (size_t i = 0; i < texts->count; i++) {
        if (!strcmp(texts->items[i], text))
            return true;
    }
    return false;
}

bool texts_equal(const struct texts *left, const struct texts *right)
{
    bool equal = left->count == right->count;
    for (size_t i = 0; equal && i < left->count; i++)
        equal = !strcmp(left->items[i], right->items[i]);
    return equal;
}

static int by_bytes(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void texts_sort(struct texts *texts)
{
    if (texts->count)
        qsort(texts->items, texts->count, sizeof *texts->items, by_bytes);
}

void texts_free(struct texts *texts)
{
    for (size_t i = 0; i < texts->count; i++)
        free(texts->items[i]);
    free(texts->items);
    *texts = (struct texts){0};
}

bool has_prefix(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

bool has_suffix(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) && !strcmp(text + strlen(text) - strlen(suffix), suffix);
}

bool has_shape(const char *text, const char *shape)
{
    while (*text && (*shape == '#' ? strchr("0123456789abcdef", *text) != NULL : *shape == *text))
        text++, shape++;
    return !*text && !*shape;
}

bool is_numbered(const char *text, const char *prefix)
{
    const char *digits = has_prefix(text, prefix) ? text + strlen(prefix) : "";
    return *digits && !digits[strspn(digits, "0123456789")];
}
