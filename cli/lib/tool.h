/* Runs another program, such as the user's helm or kubectl, and collects what it prints.
 *
 * No shell is involved, so each word reaches the program as it is. The program gets no input. What it says on stderr
 * is passed on only if it fails, and then with passwords hidden. */
#pragma once
#include "common/base/buffer.h"
#include "common/base/value.h"

/* `words` is the program and its arguments, and `name` is what messages call it. Returns null or an error. */
must_use jv tool_run(const char *name, jv words, struct buffer *output);
/* The same, for a program whose failure the caller can do without. It says nothing, and returns whether all
 * went well. */
bool tool_try(jv words, struct buffer *output);
