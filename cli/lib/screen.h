/* Prints a command's answer on stdout, in the format that -o asks for.
 *
 * An answer holds text that came from a cluster or from a user's files. Whatever the format, its control codes are
 * shown as escapes, so that they do nothing to a terminal, and its passwords are hidden. */
#pragma once
#include "common/base/value.h"

/* Lets -o be markdown too. A command whose module defines `markdown` calls this before screen_check_options. */
void screen_offer_markdown(void);
/* Exits with status 2 if -o names a format that the command does not have. */
void screen_check_options(void);
bool screen_wants_json(void);
/* Prints the answer as JSON, or prints the lines that the definition `text` or `markdown` of the module (such as
 * "cli/jq/why") makes of it. It returns null or an error. */
must_use jv screen_show(const char *module, const char *entries, jv whole_answer);
/* Prints lines. A line is a string, or an array of strings and {style, text}. A style is bold, faint, red, green or
 * yellow, and shows only on a terminal. */
void screen_lines(jv lines);
/* Notes the passwords that the object holds, so that they are also hidden where a message repeats them. */
void screen_learn_passwords(jv object);
/* Returns the number of columns: that of $COLUMNS, or of the terminal, or else 120. */
int screen_width(void);
/* From now on, each answer replaces the last one on a terminal. */
void screen_redraw(void);
