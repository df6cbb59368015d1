#include "plugin/grpc/pool.h"

#include "common/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct pool_block {
    struct pool_block *older;
    max_align_t content[];
};

void *pool_take(struct pool *pool, size_t size)
{
    struct pool_block *block = allocate(sizeof *block + size);
    block->older = pool->newest;
    pool->newest = block;
    pool->bytes += sizeof *block + size;
    return block->content;
}

char *pool_printf(struct pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = pool_take(pool, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *pool_message(struct pool *pool, const ProtobufCMessageDescriptor *type)
{
    void *message = pool_take(pool, type->sizeof_message);
    protobuf_c_message_init(type, message);
    return message;
}

static void *take_within_limit(void *data, size_t size)
{
    struct pool *pool = data;
    pool->exhausted |= pool->bytes + size > POOL_MAX_BYTES;
    return pool->exhausted ? NULL : pool_take(pool, size);
}

static void keep_until_the_end(void *data, void *block)
{
    (void)data, (void)block;
}

ProtobufCMessage *pool_unpack(struct pool *pool, const ProtobufCMessageDescriptor *type, const void *bytes,
                              size_t length)
{
    ProtobufCAllocator allocator = {.alloc = take_within_limit, .free = keep_until_the_end, .allocator_data = pool};
    return protobuf_c_message_unpack(type, &allocator, length, bytes);
}

void pool_free(struct pool *pool)
{
    for (struct pool_block *block = pool->newest, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *pool = (struct pool){0};
}
