#include "common/format/quantity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

jv quantity_value(jv quantity)
{
    static const char decimal[] = "num kMGTPE", binary[] = "KMGTPE";
    const char *text = text_of(quantity);
    size_t digits = strspn(text, "+-0123456789.");
    const char *unit = text + digits;
    if (!digits || digits > 40 || *unit == 'x' || *unit == 'X') /* strtod would read 0x10 as 16. */
        return is_number(quantity) ? jv_number(number_of(quantity)) : jv_null();
    bool by_1024 = *unit && strchr(binary, *unit) && same_text(unit + 1, "i");
    bool by_1000 = *unit && *unit != ' ' && strchr(decimal, *unit) && !unit[1];
    scoped jv number =
        by_1000 ? jv_string_fmt("%.*se%d", (int)digits, text, 3 * (int)(strchr(decimal, *unit) - decimal - 3))
                : jv_string_sized(text, by_1024 ? (int)digits : size_of(quantity));
    char *end = NULL;
    double value = strtod(text_of(number), &end);
    value *= by_1024 ? pow(1024, (double)(strchr(binary, *unit) - binary + 1)) : 1;
    return *end || !isfinite(value) ? jv_null() : jv_number(value);
}

/* A container that has only a limit requests as much. */
static double container_amount(jv container, const char *side, const char *resource)
{
    jv amount = peek(container, "resources", side, resource);
    return number_of(quantity_value(is_null(amount) ? peek(container, "resources", "limits", resource) : amount));
}

/* Init containers run one at a time, before the others, but a sidecar among them goes on running. */
double pod_amount(jv pod_spec, const char *side, const char *resource)
{
    double running = 0, most = 0;
    each_item (container, peek(pod_spec, "initContainers")) {
        double amount = container_amount(container, side, resource);
        most = fmax(most, running + amount);
        running += same_text(text_at(container, "restartPolicy"), "Always") ? amount : 0;
    }
    each_item (container, peek(pod_spec, "containers"))
        running += container_amount(container, side, resource);
    return fmax(most, running);
}
