/* Serves one resource to the kubelet, on a socket of its own in the kubelet's folder. */
#pragma once
#include "plugin/registration.h"
#include "plugin/texts.h"

#include <sys/stat.h>

struct endpoint {
    char *resource;
    struct buffer path;
    struct server *server; /* It is NULL while there is no socket. */
    struct stat socket;    /* This tells our socket from another of the same name. */
    struct registration registration;
    struct texts published; /* the summary of the last list */
    struct complaint complaint;
    LIST_ENTRY(endpoint) link;
};

struct endpoint *endpoint_new(const char *resource);
/* Makes the socket if it is missing, as after a restart of the kubelet, and then registers it. While another process
 * serves on that path it does nothing, so that two plugins do not take a resource from each other. */
void endpoint_tend(struct endpoint *endpoint);
/* Sends the list of devices to all that watch it, if it has changed. */
void endpoint_publish(struct endpoint *endpoint);
/* Closes its connections and removes its socket. */
void endpoint_free(struct endpoint *endpoint);
