/* Keeps one resource registered with the kubelet.
 *
 * The kubelet answers Register only after it has dialled the plugin's socket and asked for its options. Then it opens
 * ListAndWatch on that connection. When that stream ends it forgets the plugin, and never dials again. So a resource is
 * registered exactly while the stream is open, and at all other times this module keeps trying.
 *
 * The kubelet knows a plugin by its resource name alone, so an old connection that ended after a new Register would
 * take the new one down with it. The kubelet's connections are therefore marked as `favoured`, and are closed before
 * each further attempt. */
#pragma once
#include "plugin/grpc/server.h"
#include "plugin/log.h"

#define KUBELET_SOCKET "kubelet.sock"

enum {
    KUBELET_SECONDS = 10, /* The kubelet has this long to answer Register, and as long again to open the stream. */
    LONGEST_PAUSE_SECONDS = 5,
};

struct registration {
    const char *resource, *socket_name;
    struct server *server;
    enum {
        REGISTRATION_STOPPED, /* There is no socket to register. */
        REGISTRATION_PAUSING, /* The timer starts the next attempt. */
        REGISTRATION_ASKING,  /* Register was sent. Once it is answered, the timer limits the wait for the stream. */
        REGISTRATION_WATCHED, /* The stream is open. */
    } state;
    struct client *request;
    struct call *stream; /* While Register is unanswered, this may still turn out to be another client's. */
    double watched_since;
    int failures;
    struct timer timer;
    struct complaint complaint;
};

/* The two texts and the server must last until registration_stop. */
void registration_start(struct registration *registration, const char *resource, const char *socket_name,
                        struct server *server);
void registration_stop(struct registration *registration);

/* These tell it of a new kubelet.sock, and of the calls that the server receives. */
void registration_on_new_kubelet(struct registration *registration);
void registration_on_options(struct registration *registration, struct call *call);
void registration_on_stream(struct registration *registration, struct call *call);
void registration_on_stream_end(struct registration *registration, const struct call *call);
