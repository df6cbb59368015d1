/* Memory that lasts as long as one call, and is freed in one go.
 *
 * A few bytes of protobuf can unpack into a great many small blocks. So the pool counts what it gives out, and lets
 * protobuf-c have no more than POOL_MAX_BYTES. */
#pragma once
#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

enum { POOL_MAX_BYTES = 16 << 20 };

/* Initialise it as {0}. */
struct pool {
    struct pool_block *newest;
    size_t bytes;
    bool exhausted; /* An unpacking has failed because of the limit. */
};

void *pool_take(struct pool *pool, size_t size); /* The memory is zeroed. This cannot fail. */
char *pool_printf(struct pool *pool, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A message of that type whose fields are all empty. */
void *pool_message(struct pool *pool, const ProtobufCMessageDescriptor *type);
/* NULL if the bytes are no such message, or if the pool is exhausted. */
ProtobufCMessage *pool_unpack(struct pool *pool, const ProtobufCMessageDescriptor *type, const void *bytes,
                              size_t length);
void pool_free(struct pool *pool);
#define scoped_pool __attribute__((cleanup(pool_free))) struct pool
