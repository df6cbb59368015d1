/* Writes lines to stderr, as "rigger gpu-plugin: TEXT". Each byte that is not printable ASCII is escaped, so that no
 * file or peer can forge a line. The stages' log is not used, because it needs libjq. */
#pragma once

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2, LINE_BYTES = 600 };

void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void quit(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Remembers a line about something that is tried again and again. Set it to {0} once the trouble is over. */
struct complaint {
    char line[LINE_BYTES];
};

/* Writes the line unless it is the one that was written last for this complaint. */
void complain(struct complaint *last, const char *format, ...) __attribute__((format(printf, 2, 3)));
