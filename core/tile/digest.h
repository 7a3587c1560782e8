/* Reads statuses and the digest off rows of the state, which may start at any body. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { DIGEST_BLOCK = 256 };

/* Each takes at most DIGEST_BLOCK bodies, and has room for that many statuses. */
typedef struct {
    /* Marks those that have a value that is not finite. */
    void (*mark_nonfinite)(size_t count, const void *const *rows, int row_count, uint8_t *statuses);
    /* The sum of their hashes, as docs/contract.md defines them. */
    uint64_t (*hash)(size_t count, const void *const *rows, int row_count, const uint8_t *statuses,
                     uint64_t first_index);
} digest_kernels;
