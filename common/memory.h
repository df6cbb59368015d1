/* Keeps a stage's resident memory near what it uses. */
#pragma once
#include <stdbool.h>

void memory_tune(void);
/* Linking libcurl's thirty libraries and a first TLS handshake read megabytes of them that are not needed again.
 * Unmapped, those stay in the page cache, for the kernel to take back first; what is in use is mapped again. */
void memory_unmap_libraries(void);
/* Gives free heap back to the system in a second, when a burst may be over. */
void memory_release_later(bool libraries_too);
