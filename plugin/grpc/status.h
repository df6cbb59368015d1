/* How a gRPC call ends: with a code, and with a text unless all went well. */
#pragma once
#include "common/base/buffer.h"

enum status_code {
    STATUS_OK = 0,
    STATUS_UNKNOWN = 2,
    STATUS_INVALID_ARGUMENT = 3,
    STATUS_DEADLINE_EXCEEDED = 4,
    STATUS_RESOURCE_EXHAUSTED = 8,
    STATUS_UNIMPLEMENTED = 12,
    STATUS_INTERNAL = 13,
};

/* Initialise it as {0}, which is success. */
struct status {
    enum status_code code;
    char text[400];
};

/* A longer text is cut. The result is always NULL, so that a function that fails can return it. */
void *status_set(struct status *status, enum status_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* These turn a text into the percent-encoded value of the header grpc-message, and back. */
void status_encode(struct buffer *out, const char *text);
void status_decode(struct buffer *out, const char *value);
