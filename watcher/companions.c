#include "watcher/companions.h"

#include <limits.h>

bool family_is_companion(const struct family *family)
{
    return !is_null(peek(family->file, "servedWith"));
}

/* The position in `servedWith` of the first key that the candidate has in its `data`, or INT_MAX if it is no host. */
static int host_rank(const struct family *companion, const struct family *candidate)
{
    jv keys = peek(companion->file, "servedWith");
    for (int i = 0; candidate->active && i < size_of(keys); i++) {
        if (!is_null(peek(candidate->file, "data", text_of(peek_item(keys, i)))))
            return i;
    }
    return INT_MAX;
}

static const struct family *first_host(const struct family *companion)
{
    const struct family *first = NULL;
    int best = INT_MAX;
    for (const struct family *family = all_families; family; family = family->next) {
        if (host_rank(companion, family) < best) {
            best = host_rank(companion, family);
            first = family;
        }
    }
    return first;
}

bool companion_is_due(const struct family *family)
{
    return !family_is_companion(family) || first_host(family);
}

void companion_describe(const struct family *family, jv *row)
{
    const struct family *first = first_host(family);
    if (!first || is_null(*row))
        return;
    put(row, jv_string(first->name), "leaseOf");
    put(row, copy_at(first->row, "namespace"), "namespace");
    for (const struct family *host = all_families; host; host = host->next) {
        if (host_rank(family, host) < INT_MAX)
            put(row, copy_at(host->row, "resources"), "hosts", host->name);
    }
}
