/* Debian 12 ships nng 1.5, which has two faults that its API offers no way around. For such a version this file
 * replaces two functions of libc, for the whole process. With nng 1.7 or later it replaces nothing. */
#include "common/stage/nng-compat.h"

#include <errno.h>
#include <nng/nng.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NNG_IS_BEFORE(major, minor) (NNG_MAJOR_VERSION * 100 + NNG_MINOR_VERSION < (major)*100 + (minor))

#if NNG_IS_BEFORE(1, 6)
/* If a peer hangs up during the greeting, nng takes the EPIPE to mean that its own listener or dialer was closed, and
 * never accepts or dials again. It does not tell its caller. It handles a reset correctly, so we report that instead.
 * This is nng's issue 1518. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
ssize_t sendmsg(int fd, const struct msghdr *message, int flags)
{
    ssize_t sent = syscall(SYS_sendmsg, fd, message, flags);
    if (sent < 0 && errno == EPIPE)
        errno = ECONNRESET;
    return sent;
}
#endif

#if NNG_IS_BEFORE(1, 7)
enum { CORES_FOR_NNG = 2 };

long libc_sysconf(int name) __asm__("__sysconf");

/* These versions have no setting for the number of threads, so we answer their question about the number of cores. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
long sysconf(int name)
{
    return name == _SC_NPROCESSORS_ONLN ? CORES_FOR_NNG : libc_sysconf(name);
}
#endif

void nng_compat_prepare(void)
{
#if !NNG_IS_BEFORE(1, 7)
    /* A stage has two sockets, and looks up no name. nng takes no fewer than two threads for its tasks. */
    nng_init_set_parameter(NNG_INIT_NUM_TASK_THREADS, 2);
    nng_init_set_parameter(NNG_INIT_NUM_EXPIRE_THREADS, 1);
    nng_init_set_parameter(NNG_INIT_NUM_POLLER_THREADS, 1);
    nng_init_set_parameter(NNG_INIT_NUM_RESOLVER_THREADS, 1);
#endif
}
