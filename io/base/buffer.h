/* Memory whose exhaustion is a recorded failure. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* For a local variable: calls `release` with its address when the block ends, by whichever way. */
#define SCOPED(release) __attribute__((cleanup(release)))

static inline void free_memory(void *pointer)
{
    free(*(void **)pointer);
}

static inline void close_stream(FILE **file)
{
    if (*file) fclose(*file);
}

/* Zeroed, and never NULL for a count of 0. */
void *kdkio_allocate(size_t count, size_t size);
char *kdkio_copy_string(const char *text);
/* Passes on what another library allocated. */
void *kdkio_allocated(void *memory);

/* Growing bytes. A zeroed struct is empty. */
struct buffer {
    char *bytes;
    size_t size, capacity;
};

/* Adds size bytes for the caller to fill, and returns the first, or NULL. */
void *kdkio_buffer_extend(struct buffer *buffer, size_t size);
bool kdkio_buffer_append(struct buffer *buffer, const void *bytes, size_t size);
/* With its terminating NUL. */
bool kdkio_buffer_append_string(struct buffer *buffer, const char *text);
void kdkio_buffer_free(struct buffer *buffer);

/* Fills an empty buffer with the next message, or leaves it empty after the last. */
typedef bool message_source(void *context, struct buffer *message);
typedef bool message_sink(void *context, const struct buffer *message);
