#include "digest.h"

#include "core/base/lane_source.h"
#include "core/base/mix.h"

#include <kickdrift.h>

static void mark_nonfinite(size_t count, const void *const *rows, int row_count, uint8_t *statuses)
{
    FOR_LANES(i, count) {
        kdk_real zero = kdk_splat(0); /* or NaN */
        for (int row = 0; row < row_count; row++) zero += kdk_load(rows[row], i) * 0;
        const kdk_mask found = kdk_is_nan(zero);
        for (size_t lane = 0; kdk_any(found) && lane < KDK_LANES; lane++)
            if (found[lane]) statuses[i + lane] = KDK_BODY_NONFINITE;
    }
}

/* One register of hashes, and as many values and statuses. */
enum { HASHES = (KDK_VECTOR_BYTES + 7) / 8 };
typedef uint64_t hashes __attribute__((vector_size(HASHES * 8)));
typedef KDK_BY_WIDTH(uint32_t, uint64_t) value_bits
    __attribute__((vector_size(HASHES * KDK_WIDTH), aligned(1), may_alias));

static uint64_t hash(size_t count, const void *const *rows, int row_count, const uint8_t *statuses,
                     uint64_t first_index)
{
    /* A pass for each row, because one body's hash is a long chain of multiplications. */
    union {
        hashes vectors[DIGEST_BLOCK / HASHES];
        uint64_t each[DIGEST_BLOCK];
    } chain;
    const size_t vectors = (count + HASHES - 1) / HASHES;
    kdk_scalar values[DIGEST_BLOCK];
    hashes indices = {0};
    for (int lane = 0; lane < HASHES; lane++) indices[lane] = first_index + (uint64_t)lane;
    for (size_t i = 0; i < vectors; i++) MIX(chain.vectors[i], indices + i * HASHES);
    for (int row = 0; row < row_count; row++) {
        FOR_LANES(i, count) kdk_store(values, i, canonical_lanes(kdk_load(rows[row], i)));
        for (size_t i = 0; i < vectors; i++)
            MIX(chain.vectors[i],
                chain.vectors[i] ^ __builtin_convertvector(((const value_bits *)values)[i], hashes));
    }
    for (size_t i = 0; i < count; i++) chain.each[i] ^= (uint64_t)kdk_body_without_doubt(statuses[i]);
    for (size_t i = 0; i < vectors; i++) MIX(chain.vectors[i], chain.vectors[i]);
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum += chain.each[i];
    return sum;
}

const digest_kernels VARIANT(kdki_digest_kernels) = {mark_nonfinite, hash};
