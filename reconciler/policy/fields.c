#include "reconciler/policy/fields.h"

#include <math.h>
#include <stdlib.h>

#include "common/format/json.h"
#include "common/format/selector.h"
#include "common/program/options.h"

void field_refuse(jv *faults, const char *field, const char *name, jv value, const char *cause, const char *fix)
{
    scoped jv path = jv_string_fmt("%s.%s", field, name), shown = json_text(value);
    each_item (fault, *faults)
        if (same(peek(fault, "field"), path))
            return;
    push(faults, object_of("field", value_take(&path), "cause", jv_string_fmt("%.100s %s", text_of(shown), cause),
                           "fix", jv_string(fix)));
}

double field_seconds(jv object, const char *field, const char *name, double fallback, jv *faults)
{
    if (is_null(peek(object, name)))
        return fallback;
    scoped jv seconds = flag_value(FLAG_DURATION, text_at(object, name));
    if (failed(seconds))
        field_refuse(faults, field, name, peek(object, name), "is not a duration", "write it as 90s, 30m or 1h30m");
    return failed(seconds) ? fallback : ceil(number_of(seconds));
}

struct amount field_amount(jv object, const char *field, const char *name, jv *faults)
{
    jv value = peek(object, name);
    const char *text = text_of(value);
    size_t digits = strspn(text, "0123456789");
    bool in_percent = digits && same_text(text + digits, "%");
    double number = in_percent ? strtod(text, NULL) : number_of(value);
    if (number >= 1 && !fmod(number, 1) && number <= (in_percent ? 100 : INT32_MAX))
        return (struct amount){number, in_percent};
    if (!is_null(value))
        field_refuse(faults, field, name, value, "is neither a number of nodes nor a share",
                     "use a whole number from 1 without quotes, or from 1% to 100%");
    return (struct amount){0};
}

jv field_selector(jv object, const char *field, const char *name, jv *faults)
{
    scoped jv selector = selector_of(peek(object, name));
    bool valid = is_array(selector) || is_null(peek(object, name));
    each_item (test, selector) {
        const char *relation = text_at(test, "operator");
        valid &= *text_at(test, "key") &&
                 is_among(relation, size_of(peek(test, "values")) ? "In NotIn" : "Exists DoesNotExist");
    }
    if (!valid)
        field_refuse(faults, field, name, peek(object, name), "is not a label selector",
                     "give In and NotIn values, and Exists and DoesNotExist none");
    return valid ? value_take(&selector) : jv_null();
}

int amount_of(struct amount amount, int total)
{
    return (int)(amount.in_percent ? ceil(amount.number * total / 100) : amount.number);
}
