#include "cli/buffer.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "cli/report.h"

static void *checked(void *memory)
{
    if (!memory) fail("out of memory; use fewer bodies or columns");
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

char *copy_string(const char *text)
{
    return checked(strdup(text));
}

void *buffer_extend(struct buffer *buffer, size_t size)
{
    if (size > SIZE_MAX / 4 - buffer->size) return checked(NULL);
    size_t needed = buffer->size + size;
    if (!buffer->bytes || needed > buffer->capacity) {
        size_t capacity = needed + needed / 2 + 64;
        char *bytes = checked(realloc(buffer->bytes, capacity));
        if (!bytes) return NULL;
        buffer->bytes = bytes;
        buffer->capacity = capacity;
    }
    buffer->size = needed;
    return buffer->bytes + needed - size;
}

bool buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
    void *room = buffer_extend(buffer, size);
    if (room && size) memcpy(room, bytes, size);
    return room != NULL;
}

bool buffer_append_string(struct buffer *buffer, const char *text)
{
    return buffer_append(buffer, text, strlen(text) + 1);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}

bool pump_messages(message_source *source, void *source_context, message_sink *sink, void *sink_context)
{
    struct buffer message = {0};
    while (source(source_context, &message) && message.size && sink(sink_context, &message)) message.size = 0;
    buffer_free(&message);
    return !exit_status();
}
