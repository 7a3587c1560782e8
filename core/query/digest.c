#include "digest.h"

#include "core/engine/variant.h"

typedef struct {
    const void *rows[PART_COUNT * KDK_MAX_DIMENSION];
    int row_count;
    uint8_t statuses[DIGEST_BLOCK];
} block;

/* A first-order system's velocities are left out. */
static void read_block(block *block, const kdk_system *system, size_t first, size_t count)
{
    const bool first_order = kdk_system_is_first_order(system);
    block->row_count = 0;
    for (int row = 0; row < state_rows(system); row++)
        if (!first_order || row / system->dimension % 2 == 0)
            block->rows[block->row_count++] = (char *)row_at(system, row) + first * system->width;
    memcpy(block->statuses, statuses_of(system) + first, count);
    variant_of(system)->kernels->digest->mark_nonfinite(
        count, block->rows, first_order ? system->dimension : block->row_count, block->statuses);
}

void kdki_read_statuses(const kdk_system *system, size_t first, size_t count, double *values)
{
    block block;
    for (size_t done = 0; done < count; done += DIGEST_BLOCK) {
        const size_t size = smaller(DIGEST_BLOCK, count - done);
        read_block(&block, system, first + done, size);
        for (size_t i = 0; i < size; i++) values[done + i] = block.statuses[i];
    }
}

static uint64_t hash_sum(const kdk_system *system, size_t first, size_t count, uint64_t first_index)
{
    USE_DEFAULT_FLOAT_MODE;
    download_bodies(system); /* a failure makes the bodies unconverged */
    block block;
    uint64_t sum = 0;
    for (size_t done = 0; done < count; done += DIGEST_BLOCK) {
        const size_t size = smaller(DIGEST_BLOCK, count - done);
        read_block(&block, system, first + done, size);
        sum += variant_of(system)->kernels->digest->hash(size, block.rows, block.row_count, block.statuses,
                                                         first_index + done);
    }
    return sum;
}

uint64_t kdk_system_digest(const kdk_system *system)
{
    return system ? hash_sum(system, 0, system->count, 0) : 0;
}

kdk_status kdk_system_digest_part(const kdk_system *system, size_t first, size_t count, uint64_t first_index,
                                  uint64_t *part)
{
    if (!part) return FAIL_NULL("part");
    TRY(kdki_check_bodies(system, first, count, part));
    *part = hash_sum(system, first, count, first_index);
    return KDK_OK;
}
