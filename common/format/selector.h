/* Parses and matches label selectors as Kubernetes does. A parsed selector is an array of {key, operator, values}. */
#pragma once
#include "common/base/value.h"

enum { SELECTOR_MAX_BYTES = 64 << 10 };

/* Parses text such as "app=train,tier notin (web,db),!spare", or returns an error. Empty text selects everything. */
must_use jv selector_parse(const char *text);
/* Null and an error match nothing. */
bool selector_matches(jv selector, jv labels);
/* Converts a LabelSelector object. Null gives null, which selects nothing. */
must_use jv selector_of(jv label_selector);
/* Gives null if a label can have that key and value, and otherwise an error. */
must_use jv label_check(const char *key, const char *value);
