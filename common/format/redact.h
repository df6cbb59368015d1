/* Takes passwords out of what people read and pass on. The rows between the stages keep them, since what is applied to
 * the cluster must have the real values. */
#pragma once
#include "common/format/json.h"

enum redaction {
    REDACT_FOR_READING, /* Each password becomes three asterisks. */
    /* Each becomes a mark such as REDACTED-3fa09c, which is the same wherever the password is the same. A replay can
     * thus tell whether a password has changed. */
    REDACT_FOR_REPLAY,
};

/* Adds the text to the buffer, redacted for reading. */
void redact_text(struct buffer *out, const char *text);

/* Notes the passwords that the value holds in `known`, which starts as null. A message may repeat one of them with
 * nothing around it to show what it is. */
void redact_learn(jv *known, jv value);
/* The text, redacted for reading and without any of the known passwords. */
must_use jv redact_message(const char *text, jv known);
/* The value without its passwords. Known ones are also taken out of its messages. A mark is left as it is. */
must_use jv redact_value(jv value, enum redaction style, jv known);

/* Whether the text holds a mark of REDACT_FOR_REPLAY. */
bool redact_has_mark(struct span text);
