/* Keeps the frames of a CSV file in a temporary file, so that one at a time is in memory. */
#ifndef IO_CSV_FRAME_CACHE_H
#define IO_CSV_FRAME_CACHE_H

#include <stdio.h>

#include "io/base/buffer.h"

/* The buffers that make up a frame. */
enum { CACHED_BUFFERS = 3 };

/* Starts as zeros. */
struct frame_cache {
    FILE *file;
    struct buffer places; /* of each frame in it */
};

/* Appends a frame. All are put before any is got. */
bool kdkio_frame_cache_put(struct frame_cache *cache, struct buffer *const buffers[CACHED_BUFFERS]);
bool kdkio_frame_cache_get(const struct frame_cache *cache, size_t frame,
                           struct buffer *const buffers[CACHED_BUFFERS]);
void kdkio_frame_cache_free(struct frame_cache *cache);

#endif
