/* Gives the nodes of variants back to their bases, as upstream's operator knows no variant.
 *
 * Only the pods of variants are replaced, and no node has two pods of an operand meanwhile: a variant is deleted, and
 * its nodes lose their labels once its pods are gone. daemonsets.c then takes from a base the term that kept it off
 * them. */
#pragma once
#include "common/base/value.h"

/* Whether the DaemonSet is a variant, or a base that has been changed for one's sake, of a resource that
 * is released. */
bool is_variant(jv daemonset);
bool is_split_base(jv daemonset);
/* Takes the steps that are still needed. It returns false if none was. */
bool variants_fold(const char *namespace_name);
