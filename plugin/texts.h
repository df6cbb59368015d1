/* A list of texts, which owns them. Initialise it as {0}. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

struct texts {
    char **items;
    size_t count;
};

void texts_add(struct texts *texts, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool texts_have(const struct texts *texts, const char *text);
bool texts_equal(const struct texts *left, const struct texts *right);
void texts_sort(struct texts *texts); /* The order is bytewise. */
void texts_free(struct texts *texts); /* It leaves the list empty. */
#define scoped_texts __attribute__((cleanup(texts_free))) struct texts

bool has_prefix(const char *text, const char *prefix);
bool has_suffix(const char *text, const char *suffix);
/* Whether the text has that shape. In a shape, # stands for a lower-case hexadecimal digit. */
bool has_shape(const char *text, const char *shape);
/* Whether the text is the prefix and then one or more decimal digits. */
bool is_numbered(const char *text, const char *prefix);
