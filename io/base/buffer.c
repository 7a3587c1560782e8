#include "io/base/buffer.h"

#include <stdint.h>
#include <string.h>

#include "io/base/failure.h"

void *kdkio_allocated(void *memory)
{
    if (!memory) kdkio_record_failure(KDK_ERROR_MEMORY, "out of memory; use fewer bodies or columns");
    return memory;
}

void *kdkio_allocate(size_t count, size_t size)
{
    return kdkio_allocated(calloc(count ? count : 1, size));
}

char *kdkio_copy_string(const char *text)
{
    return kdkio_allocated(strdup(text));
}

void *kdkio_buffer_extend(struct buffer *buffer, size_t size)
{
    if (size > SIZE_MAX / 4 - buffer->size) return kdkio_allocated(NULL);
    size_t needed = buffer->size + size;
    if (!buffer->bytes || needed > buffer->capacity) {
        size_t capacity = needed + needed / 2 + 64;
        char *bytes = kdkio_allocated(realloc(buffer->bytes, capacity));
        if (!bytes) return NULL;
        buffer->bytes = bytes;
        buffer->capacity = capacity;
    }
    buffer->size = needed;
    return buffer->bytes + needed - size;
}

bool kdkio_buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
    void *room = kdkio_buffer_extend(buffer, size);
    if (room && size) memcpy(room, bytes, size);
    return room != NULL;
}

bool kdkio_buffer_append_string(struct buffer *buffer, const char *text)
{
    return kdkio_buffer_append(buffer, text, strlen(text) + 1);
}

void kdkio_buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
