/* Makes one gRPC call, on a connection of its own to a Unix socket, without blocking. */
#pragma once
#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

struct client_plan {
    const char *socket, *method;
    const ProtobufCMessageDescriptor *answer_type;
    double seconds; /* The call fails if it has not ended by then. A stream need only have given its first message. */
    bool is_stream;
    /* This may be NULL. It must not cancel the call, and the answer lasts only until it returns. */
    void (*on_answer)(const void *answer, void *data);
    /* The loop calls this once, when the call is already freed. `error` is NULL if it succeeded. */
    void (*on_end)(const char *error, void *data);
    void *data;
};

/* Copies the plan and the request. A failure to dial is reported by on_end too. */
struct client *client_call(const struct client_plan *plan, const ProtobufCMessage *request);
bool client_is_connected(const struct client *client); /* It is false for NULL. */
/* Ends `*variable` without a call of on_end, unless it is NULL, and sets it to NULL. */
void client_cancel(struct client **variable);
