/* What is so, and what is wrong, for each family's resources and nodes. The rules are cli/jq/survey.jq, and a family
 * adds to their results with cli/jq/families/FAMILY.jq. */
#pragma once
#include "cli/lib/snapshot.h"

#define SURVEY_STAGES "validate|render|upgrade"

struct survey {
    const struct snapshot *tables;
    const char *node; /* only this one, or NULL */
    bool may_ask;     /* the rules may have more read from the cluster */
    jv *unchecked;    /* gets a sentence for what could not be read */
};

/* `resources` and `groups`, arrays of the views that cli/jq/survey.jq describes, and `podless`: whether the tables come
 * from files that hold no pod. Or an error. */
must_use jv survey_run(const struct survey *survey);
