#include "common/stage/template-hash.h"

#include "common/format/json.h"
#include "common/format/placement.h"
#include "common/format/variant.h"
#include "common/stage/meaning.h"

jv with_sticky_labels_of(jv template, jv source, jv family)
{
    jv result = jv_copy(template), names = peek(family, "stickyLabels");
    each_item (name, names) {
        jv value = peek(source, "metadata", "labels", text_of(name));
        if (is_null(value))
            drop(&result, "metadata", "labels", text_of(name));
        else
            put(&result, jv_copy(value), "metadata", "labels", text_of(name));
    }
    return result;
}

jv compared_template(jv template, bool placed)
{
    return placed ? template_without_placement(template) : template_excluding(template, "");
}

jv template_hash(jv template, bool placed, jv family)
{
    scoped jv pod = compared_template(template, placed);
    scoped jv without_sticky = with_sticky_labels_of(pod, jv_null(), family);
    scoped jv meaning = meaning_of(without_sticky, MEANING_BY_VALUE | MEANING_NO_SCRIPTS);
    return hash_text(hash_value(meaning));
}
