/* Asks the source of health that the command line names, if it names one. The answers end up in verdicts.h. */
#pragma once
#include <stdbool.h>

/* Asks for the first time, and runs the loop until the source has answered or failed, but no longer than that. It
 * returns false if there is a source and it has not answered. */
bool health_start(double seconds);
/* Asks again without waiting. It is called after each scan. */
void health_refresh(void);
void health_stop(void);
