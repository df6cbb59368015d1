#include "common/format/boot.h"

#include <string.h>

static jv generalised(jv value, const char *boot_id)
{
    const char *text = text_of(value), *space = strrchr(text, ' '), *word = space ? space + 1 : text;
    if (!starts_with(word, BOOT_WORD))
        return jv_copy(value);
    /* A node that is rebuilt from a recording has the word as its class had it. */
    bool is_this = same_text(word + strlen(BOOT_WORD), boot_id) || same_text(word, BOOT_THIS);
    return jv_string_fmt("%.*s%s", (int)(word - text), text, is_this ? BOOT_THIS : BOOT_EARLIER);
}

void boot_generalise(jv *class, const char *boot_id)
{
    scoped jv annotations = copy_at(*class, "annotations"), marks = jv_null();
    each_field (key, value, annotations)
        if (strstr(text_of(value), BOOT_WORD))
            put(class, generalised(value, boot_id), "annotations", text_of(key));
    each_item (mark, peek(*class, "marks"))
        push(&marks, generalised(mark, boot_id));
    if (!is_null(marks))
        put(class, value_take(&marks), "marks");
}
