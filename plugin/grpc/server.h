/* A gRPC server on one listening socket.
 *
 * It always has room for a new client: at the limit it closes the connection that has been silent for longest. A
 * service may set a peer's `favoured`, and that connection is then the last to be closed. */
#pragma once
#include "plugin/grpc/call.h"

enum { SERVER_MAX_PEERS = 64 };

/* The server owns the descriptor, and copies the service. */
struct server *server_open(int listener, const struct service *service);
/* Finishes the streams as far as that takes no waiting. It must not be called from one of the service's functions. */
void server_close(struct server *server);
/* Does call_stream for every call that is streaming. */
void server_broadcast(struct server *server, const ProtobufCMessage *message);
/* Ends the favoured connections. Their clients see that at once, and the loop frees them later, so this may be called
 * from anywhere. */
void server_hang_up_on_favoured(struct server *server);
