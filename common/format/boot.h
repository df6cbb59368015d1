/* Lets rules tell whether something happened in a node's present boot, without a class for each boot ID.
 *
 * A node's annotation or mark may end in the word "boot=ID". Its class has "boot=this" in its place while the node has
 * that boot ID, and "boot=earlier" from then on. */
#pragma once
#include "common/base/value.h"

#define BOOT_WORD "boot="
#define BOOT_THIS BOOT_WORD "this"
#define BOOT_EARLIER BOOT_WORD "earlier"

/* Makes that replacement in the class of a node with this boot ID. */
void boot_generalise(jv *class, const char *boot_id);
