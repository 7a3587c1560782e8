#pragma once

#include "core/base/error.h"

/* Zeroed, 64-byte aligned room for count items, padded to KDK_PADDING of them; or NULL. */
void *kdki_array_create(size_t count, size_t item_size);
void kdki_array_destroy(void *array);

static inline void destroy_scratch(void *array)
{
    kdki_array_destroy(*(void **)array);
}

/* Such an array, which lasts to the end of its block. */
#define SCRATCH __attribute__((cleanup(destroy_scratch)))

/* The distance in bytes at which to lay out parallel arrays of count items. */
size_t kdki_row_stride(size_t count, size_t item_size);

/* Fails at once where the kernel would grant the memory and kill the process later. */
kdk_status kdki_check_memory(double bytes, double count, const char *things);

static inline size_t round_up(size_t value, size_t unit)
{
    return (value + unit - 1) / unit * unit;
}

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}
