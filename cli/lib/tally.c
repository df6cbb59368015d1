#include "cli/lib/tally.h"

void add_to(jv *object, const char *key, double amount)
{
    put(object, jv_number(number_at(*object, key) + amount), key);
}

void append_at(jv *object, const char *key, jv item)
{
    jv array = copy_at(*object, key);
    drop(object, key); /* With one owner, the array is not copied. */
    push(&array, item);
    put(object, array, key);
}
