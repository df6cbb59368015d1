/* Unix sockets that never block. Each function returns a descriptor, or -1 with errno set. */
#pragma once

/* It fails with EAGAIN if a server is there but has too many connections waiting. */
int unix_dial(const char *path);
int unix_listen(const char *path); /* The path must not exist. */
