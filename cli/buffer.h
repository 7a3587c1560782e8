/* Memory whose exhaustion is a recorded failure. */
#ifndef CLI_BUFFER_H
#define CLI_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed, and never NULL for a count of 0. */
void *allocate(size_t count, size_t size);
char *copy_string(const char *text);

/* Growing bytes. A zeroed struct is empty. */
struct buffer {
    char *bytes;
    size_t size, capacity;
};

/* Adds size bytes for the caller to fill, and returns the first, or NULL. */
void *buffer_extend(struct buffer *buffer, size_t size);
bool buffer_append(struct buffer *buffer, const void *bytes, size_t size);
/* With its terminating NUL. */
bool buffer_append_string(struct buffer *buffer, const char *text);
void buffer_free(struct buffer *buffer);

/* Fills an empty buffer with the next message, or leaves it empty after the last. */
typedef bool message_source(void *context, struct buffer *message);
typedef bool message_sink(void *context, const struct buffer *message);
bool pump_messages(message_source *source, void *source_context, message_sink *sink, void *sink_context);

#endif
