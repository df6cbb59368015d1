#include "common/program/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Returns the socket, or -1 with errno set. */
static int listen_at(const struct addrinfo *address)
{
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (address->ai_family == AF_INET6)
        setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    if (bind(fd, address->ai_addr, address->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

static jv bound_port(int fd)
{
    struct sockaddr_storage address = {0};
    socklen_t length = sizeof address;
    char port[NI_MAXSERV] = "";
    getsockname(fd, (struct sockaddr *)&address, &length);
    getnameinfo((struct sockaddr *)&address, length, NULL, 0, port, sizeof port, NI_NUMERICSERV);
    return jv_number(strtod(port, NULL));
}

static jv listen_on(const char *host, const char *port, int *fd)
{
    struct addrinfo *found = NULL;
    int code = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (code)
        return fail("%s", gai_strerror(code));
    *fd = -1;
    for (const struct addrinfo *address = found; address && *fd < 0; address = address->ai_next)
        *fd = listen_at(address);
    jv outcome = *fd < 0 ? fail("%s", strerror(errno)) : bound_port(*fd);
    freeaddrinfo(found);
    return outcome;
}

static bool is_port(const char *text)
{
    return *text && !text[strspn(text, "0123456789")] && strtoul(text, NULL, 10) <= 65535;
}

jv listener_open(const char *address, int *fd)
{
    const char *colon = strrchr(address, ':');
    if (!colon || !is_port(colon + 1))
        return fail("cannot listen on \"%s\": write HOST:PORT or :PORT", address);
    int length = (int)(colon - address);
    bool has_brackets = length >= 2 && address[0] == '[' && colon[-1] == ']';
    scoped jv host = has_brackets ? jv_string_sized(address + 1, length - 2) : jv_string_sized(address, length);
    /* The IPv6 wildcard serves IPv4 too. A machine without IPv6 gets the IPv4 wildcard instead. */
    scoped jv port = listen_on(length ? text_of(host) : "::", colon + 1, fd);
    if (failed(port) && !length)
        value_replace(&port, listen_on("0.0.0.0", colon + 1, fd));
    scoped jv context = jv_string_fmt("cannot listen on %s", address);
    return failed(port) ? value_error(text_of(context), port) : value_take(&port);
}
