/* Makes the rows of the inventory's tables, as JSON text of one line. docs/dev/bus.md says what each field means.
 *
 * Every pod of the cluster passes through here while a user waits. So an object is scanned, and only the few fields
 * that its row needs are parsed. No row holds a pod's environment, arguments or annotations. */
#pragma once
#include "watcher/object-text.h"

void offer_row(struct buffer *row, const struct scanned *node);
void request_row(struct buffer *row, const struct scanned *pod);
void slice_row(struct buffer *row, const struct scanned *slice);
void claim_row(struct buffer *row, const struct scanned *claim);
void class_row(struct buffer *row, const struct scanned *class);
