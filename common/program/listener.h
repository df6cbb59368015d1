/* Opens a listening TCP socket for an address that is written as Kubernetes' programs write it. */
#pragma once
#include "common/base/value.h"

/* The address is HOST:PORT, [IPV6]:PORT, or :PORT for all addresses. Port 0 takes a free one. Returns the port and
 * stores a non-blocking socket in `fd`, or returns an error. */
must_use jv listener_open(const char *address, int *fd);
