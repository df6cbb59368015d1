#include "cli/lib/tally.h"

void add_to(jv *object, const char *key, double amount)
{
    put(object, jv_number(number_at(*object, key) + amount), key);
}
