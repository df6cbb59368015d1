/* Renders one part of a resource. It runs the part's templates, passes each object through the family's rule `finish`,
 * completes and tidies it, and applies the overlays.
 *
 * A part has either all of its objects or a fault, and never only some of them. */
#pragma once
#include "common/base/buffer.h"
#include "common/base/value.h"

/* `context` is {family, namespace, served, owner}, and `wanted` is one of the parts that `plan` has listed. This adds
 * the JSON text of {name, hash, objects, overlays?} or of {name, hash, fault} to `out`. It returns that fault, or
 * null. variants/ may add `split` to a part, and it gives each variant as a part that is `rendered` already. */
must_use jv part_write(struct buffer *out, jv context, jv wanted, jv hash);
/* The part's objects as they are before any overlay, or an error. */
must_use jv part_objects(jv context, jv wanted);
