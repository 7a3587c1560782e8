#include "io/bodies/bodies.h"

#include <stdlib.h>

#include "io/base/failure.h"

size_t kdkio_partition_row(const struct partition *partition, size_t place)
{
    const struct sources *sources = &partition->sources;
    if (place < partition->sources_before) return source_row(sources, place);
    if (place < partition->sources_before + partition->count)
        return partition->first + (place - partition->sources_before);
    return source_row(sources, sources->count - (kdk_system_count(partition->system) - place));
}

size_t kdkio_partition_place(const struct partition *partition, size_t row)
{
    size_t place = 0;
    while (kdkio_partition_row(partition, place) != row) place++;
    return place;
}

size_t kdkio_partition_block(const struct partition *partition, size_t place)
{
    const size_t own = place - partition->sources_before, held = kdk_system_count(partition->system);
    if (held == partition->total && own >= partition->count)
        return kdkio_block_rows(place, place < partition->first ? partition->first : held);
    return own < partition->count ? kdkio_block_rows(own, partition->count) : place < held;
}

bool kdkio_partition_get(const struct partition *partition, kdk_field field, size_t done, double *values)
{
    return kdkio_library_ok(kdk_system_get(partition->system, field, partition->sources_before + done,
                                           kdkio_block_rows(done, partition->count), values));
}

bool kdkio_multiply_field(const struct partition *partition, kdk_system *system, kdk_field field,
                          size_t width, double factor)
{
    double *values = partition->scratch;
    for (size_t done = 0, count; factor != 1 && (count = kdkio_block_rows(done, kdk_system_count(system)));
         done += count) {
        if (!kdkio_library_ok(kdk_system_get(system, field, done, count, values))) return false;
        for (size_t i = 0; i < width * count; i++) values[i] *= factor;
        if (!kdkio_library_ok(kdk_system_set(system, field, done, count, values))) return false;
    }
    return true;
}

void kdkio_partition_free(struct partition *partition)
{
    kdk_system_destroy(partition->system);
    kdkio_buffer_free(&partition->text);
    kdkio_buffer_free(&partition->sources.rows);
    kdkio_buffer_free(&partition->sources.names);
    free(partition->systems);
    free(partition->scratch);
}
