/* The digest, as docs/contract.md defines it. */
#include "core/base/mix.h"
#include "core/state/bodies.h"

static uint64_t value_bits(const kdk_system *system, int row, size_t body)
{
    double value = canonical(value_at(row_at(system, row), body, system->width));
    if (system->width == sizeof(float))
        return (union {
                   float value;
                   uint32_t bits;
               }){(float)value}
            .bits;
    return (union {
               double value;
               uint64_t bits;
           }){value}
        .bits;
}

static uint64_t hash_sum(const kdk_system *system, size_t first, size_t count, uint64_t first_index)
{
    USE_DEFAULT_FLOAT_MODE;
    /* Several bodies at a time, because each one's hash is a long chain of multiplications. */
    enum { BLOCK = 64 };
    const bool first_order = kdk_system_is_first_order(system);
    uint64_t sum = 0, hash[BLOCK];
    for (size_t done = 0; done < count; done += BLOCK) {
        size_t size = smaller(BLOCK, count - done);
        for (size_t i = 0; i < size; i++) hash[i] = mix(first_index + done + i);
        for (int row = 0; row < state_rows(system); row++) {
            bool is_velocity = row / system->dimension % 2;
            for (size_t i = 0; i < size && !(first_order && is_velocity); i++)
                hash[i] = mix(hash[i] ^ value_bits(system, row, first + done + i));
        }
        for (size_t i = 0; i < size; i++) sum += mix(hash[i] ^ kdki_body_status(system, first + done + i));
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
    kdk_status status = kdki_check_bodies(system, first, count, part);
    if (!status) *part = hash_sum(system, first, count, first_index);
    return status;
}
