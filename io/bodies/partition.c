#include "io/bodies/partition.h"

#include <stdlib.h>

#include "io/base/failure.h"
#include "io/description/lists.h"

enum { MAX_SHARED_SOURCES = 1024 };

static bool hold(struct buffer *ranges, size_t first, size_t count, size_t *held)
{
    struct range range = {first, count, *held};
    *held += count;
    return kdkio_buffer_append(ranges, &range, sizeof range);
}

bool kdkio_partition_divide(struct partition *partition, struct input *input, const struct options *options,
                            const struct forces *forces, const struct bindings *bindings,
                            struct buffer *ranges)
{
    size_t ranks = (size_t)partition->ranks->count, rank = (size_t)partition->ranks->index;
    size_t even = input->count / ranks, extra = input->count % ranks, held = 0;
    partition->schema = &input->schema;
    partition->total = input->count;
    partition->first = rank * even + (rank < extra ? rank : extra);
    partition->count = even + (rank < extra);

    struct sources *sources = &partition->sources;
    if ((ranks > 1 || options->stop_within.column || kdkio_closest_source(options->track)) &&
        !kdkio_sources_list(sources, input, forces, bindings, ranks > 1 ? MAX_SHARED_SOURCES : SIZE_MAX))
        return false;
    for (size_t i = 0; i < sources->count; i++)
        if (source_row(sources, i) < partition->first && !hold(ranges, source_row(sources, i), 1, &held))
            return false;
    partition->sources_before = held;
    if (!hold(ranges, partition->first, partition->count, &held)) return false;
    for (size_t i = 0; i < sources->count; i++)
        if (source_row(sources, i) >= partition->first + partition->count &&
            !hold(ranges, source_row(sources, i), 1, &held))
            return false;
    return true;
}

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

bool kdkio_partition_get(const struct partition *partition, kdk_system *system, kdk_field field, size_t done,
                         size_t count)
{
    return kdkio_library_ok(
        kdk_system_get(system, field, partition->sources_before + done, count, partition->scratch));
}

void kdkio_partition_free(struct partition *partition)
{
    kdk_system_destroy(partition->system);
    kdkio_buffer_free(&partition->text);
    kdkio_sources_free(&partition->sources);
    free(partition->scratch);
}
