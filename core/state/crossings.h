/* The crossings of a section that have been found: rows of a body's index, the time, x and v. */
#pragma once

#include "core/base/error.h"

/* A stretch ends early once a thread holds about this much, so that an observer can take the rows away. */
enum { CROSSING_BYTES_IN_STRETCH = 8 << 20 };

/* Each body's rows are in the order of its run. */
typedef struct {
    double *rows;
    size_t width, count, room;
    bool is_lacking; /* memory ran out, and rows were lost */
} crossing_list;

static inline crossing_list no_crossings(int dimension)
{
    return (crossing_list){.width = 2 + 2 * (size_t)dimension};
}

static inline size_t crossing_bytes(const crossing_list *list)
{
    return list->count * list->width * sizeof(double);
}

/* Appends rows for the caller to fill, and gives the first, or NULL. */
double *kdki_add_crossings(crossing_list *list, size_t count);
/* Empties `from`. */
void kdki_move_crossings(crossing_list *to, crossing_list *from);
/* Orders the rows by their first number, and keeps equal ones in their order. */
void kdki_sort_crossings(crossing_list *list);
void kdki_free_crossings(crossing_list *list);
