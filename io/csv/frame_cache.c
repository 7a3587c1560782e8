#include "io/csv/frame_cache.h"

#include "io/base/failure.h"

struct place {
    off_t offset;
    size_t sizes[CACHED_BUFFERS];
};

static bool fail_cache(void)
{
    return fail_file("cannot keep the frames of a CSV file in a temporary file: %m; an .h5 file needs none");
}

bool kdkio_frame_cache_put(struct frame_cache *cache, struct buffer *const buffers[CACHED_BUFFERS])
{
    if (!cache->file && !(cache->file = tmpfile())) return fail_cache();
    struct place place = {.offset = ftello(cache->file)};
    for (int i = 0; i < CACHED_BUFFERS; i++) {
        size_t size = place.sizes[i] = buffers[i]->size;
        if (size && fwrite(buffers[i]->bytes, size, 1, cache->file) != 1) return fail_cache();
    }
    return (fflush(cache->file) == 0 || fail_cache()) &&
           kdkio_buffer_append(&cache->places, &place, sizeof place);
}

bool kdkio_frame_cache_get(const struct frame_cache *cache, size_t frame,
                           struct buffer *const buffers[CACHED_BUFFERS])
{
    const struct place *place = (const struct place *)cache->places.bytes + frame;
    if (fseeko(cache->file, place->offset, SEEK_SET) != 0) return fail_cache();
    for (int i = 0; i < CACHED_BUFFERS; i++) {
        buffers[i]->size = 0;
        if (!place->sizes[i]) continue;
        void *bytes = kdkio_buffer_extend(buffers[i], place->sizes[i]);
        if (!bytes || (fread(bytes, place->sizes[i], 1, cache->file) != 1 && !fail_cache())) return false;
    }
    return true;
}

void kdkio_frame_cache_free(struct frame_cache *cache)
{
    if (cache->file) fclose(cache->file);
    kdkio_buffer_free(&cache->places);
}
