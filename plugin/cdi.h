/* Keeps each card's spec for the Container Device Interface, from which a runtime learns what a CDI name stands for.
 *
 * A runtime refuses to start a container with a name that no file defines, or that two files define. So the file has
 * the name that the vendor's plugin gives it, is replaced in one step, and is never removed. */
#pragma once
#include "plugin/card.h"

enum { CDI_SPEC_MAX_BYTES = 1 << 20 };

/* Writes the card's spec if it is missing or differs, unless another file defines the name. It returns whether the name
 * can now be resolved, and logs why not. */
bool cdi_provide(const struct card *card);
