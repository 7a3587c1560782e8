#include "io/bodies/share.h"

#include <stdlib.h>

#include "io/base/failure.h"
#include "io/base/number.h"

enum { MAX_SHARED_SOURCES = 1024 };

struct sources {
    size_t count, bodies[MAX_SHARED_SOURCES];
};

static bool has_pair_law(const struct forces *forces, bool *all_are_sources)
{
    bool found = false;
    for (int i = 0; i < forces->list->count; i++) {
        if (!kdkio_force_has_sources(forces, i)) continue;
        struct quantity strength = kdkio_force_parameter(forces, i, 0);
        *all_are_sources |= !strength.column && strength.value != 0;
        found = true;
    }
    return found;
}

static bool is_source(const struct bindings *bindings, const struct schema *schema, const char *row)
{
    double strength;
    for (const struct binding *binding = bindings->list; binding < bindings->list + bindings->count;
         binding++)
        if (binding->selects_sources &&
            kdkio_parse_number(kdkio_cell_of(schema, row, binding->column), &strength) && strength != 0)
            return true;
    return false;
}

static bool list_sources(struct input *input, const struct forces *forces, const struct bindings *bindings,
                         struct sources *sources)
{
    bool all = false;
    if (!has_pair_law(forces, &all)) return true;
    struct rows rows = {.frame = input->frames - 1, .text = ""};
    for (; (rows.count = kdkio_block_rows(rows.first, input->count)); rows.first += rows.count) {
        if (input->reader && !input->read(input, &rows)) return false;
        const char *row = rows.text;
        for (size_t i = 0; i < rows.count; i++, row = kdkio_skip_cells(row, (size_t)input->schema.texts)) {
            if (!all && !is_source(bindings, &input->schema, row)) continue;
            if (sources->count == MAX_SHARED_SOURCES)
                return fail_conflict(
                    "every rank holds all sources of a force between bodies, and there are more "
                    "than %d; use kickdrift, which shares them among threads",
                    MAX_SHARED_SOURCES);
            sources->bodies[sources->count++] = rows.first + i;
        }
    }
    return true;
}

static bool hold(struct buffer *ranges, size_t first, size_t count, size_t *held)
{
    struct range range = {first, count, *held};
    *held += count;
    return kdkio_buffer_append(ranges, &range, sizeof range);
}

bool kdkio_share_divide(struct share *share, struct input *input, const struct forces *forces,
                        const struct bindings *bindings, struct buffer *ranges)
{
    size_t ranks = (size_t)share->ranks->count, rank = (size_t)share->ranks->index;
    size_t even = input->count / ranks, extra = input->count % ranks, held = 0;
    share->schema = &input->schema;
    share->total = input->count;
    share->first = rank * even + (rank < extra ? rank : extra);
    share->count = even + (rank < extra);

    struct sources sources = {0};
    if (ranks > 1 && !list_sources(input, forces, bindings, &sources)) return false;
    for (size_t i = 0; i < sources.count; i++)
        if (sources.bodies[i] < share->first && !hold(ranges, sources.bodies[i], 1, &held)) return false;
    share->sources_before = held;
    if (!hold(ranges, share->first, share->count, &held)) return false;
    for (size_t i = 0; i < sources.count; i++)
        if (sources.bodies[i] >= share->first + share->count && !hold(ranges, sources.bodies[i], 1, &held))
            return false;
    return true;
}

bool kdkio_share_get(const struct share *share, kdk_system *system, kdk_field field, size_t done,
                     size_t count)
{
    return kdkio_library_ok(
        kdk_system_get(system, field, share->sources_before + done, count, share->scratch));
}

void kdkio_share_free(struct share *share)
{
    kdk_system_destroy(share->system);
    kdkio_buffer_free(&share->text);
    free(share->scratch);
}
