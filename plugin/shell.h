/* The plugin's forms for a shell. They give the answers that the kubelet would get, but make no socket and write no
 * file, so they are safe beside a plugin that runs. Each returns the exit status. */
#pragma once

/* Prints a line of JSON for each device ID. It fails if it could not look at sysfs or ask the source of health. */
int shell_devices(void);
/* These read a request from stdin, and print the answer. */
int shell_prefer(void);
int shell_allocate(const char *resource);
