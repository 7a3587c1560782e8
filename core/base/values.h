/* Single values in arrays whose width is known only at run time. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <string.h>

static inline double value_at(const void *array, size_t i, size_t width)
{
    return width == sizeof(float) ? ((const float *)array)[i] : ((const double *)array)[i];
}

static inline void put_value(void *array, size_t i, size_t width, double value)
{
    if (width == sizeof(float))
        ((float *)array)[i] = (float)value;
    else
        ((double *)array)[i] = value;
}

/* The one NaN that leaves the library: quiet, positive, without a payload. */
static inline double canonical(double value)
{
    return __builtin_expect_with_probability(isnan(value), 0, 1) ? NAN : value;
}

/* The usual sizes are spelled out so that they compile to one move. */
static inline void copy_item(void *to, size_t to_index, const void *from, size_t from_index, size_t size)
{
    to = (char *)to + to_index * size;
    from = (const char *)from + from_index * size;
    if (size == sizeof(float))
        memmove(to, from, sizeof(float));
    else if (size == sizeof(double))
        memmove(to, from, sizeof(double));
    else
        memmove(to, from, size);
}
