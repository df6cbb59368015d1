/* Finds out what the user asks about, from words as kubectl takes them: KIND/NAME, KIND NAME or just NAME. */
#pragma once
#include "cli/lib/snapshot.h"

/* Returns {node: NAME} or {resource: KEY}. An operand's object stands for its resource, and `via` then has its key.
 * Pods are left to pod.h. An error suggests what was meant. */
must_use jv subject_find(const struct snapshot *tables, jv words);
