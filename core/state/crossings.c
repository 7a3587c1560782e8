#include "crossings.h"

#include "core/base/memory.h"

#include <stdlib.h>
#include <string.h>

double *kdki_add_crossings(crossing_list *list, size_t count)
{
    if (list->count + count > list->room) {
        const size_t room = larger(2 * list->room, list->count + count);
        double *grown = realloc(list->rows, room * list->width * sizeof(double));
        list->is_lacking |= !grown;
        if (!grown) return NULL;
        list->rows = grown;
        list->room = room;
    }
    list->count += count;
    return list->rows + (list->count - count) * list->width;
}

void kdki_move_crossings(crossing_list *to, crossing_list *from)
{
    if (to->count == 0) {
        const crossing_list spare = *to;
        *to = *from;
        *from = spare;
    } else if (from->count) {
        double *rows = kdki_add_crossings(to, from->count);
        if (rows) memcpy(rows, from->rows, crossing_bytes(from));
    }
    to->is_lacking |= from->is_lacking;
    from->is_lacking = false;
    from->count = 0;
}

void kdki_sort_crossings(crossing_list *list)
{
    const size_t count = list->count, width = list->width;
    if (count < 2) return;
    double *rows = list->rows, last = 0;
    bool is_sorted = true;
    for (size_t i = 0; i < count; i++) {
        is_sorted &= rows[i * width] >= last;
        last = rows[i * width] > last ? rows[i * width] : last;
    }
    if (is_sorted) return;
    size_t *places = calloc((size_t)last + 2, sizeof *places);
    double *sorted = calloc(count, width * sizeof *rows);
    list->is_lacking |= !places || !sorted;
    if (places && sorted) {
        for (size_t i = 0; i < count; i++) places[(size_t)rows[i * width] + 1]++;
        for (size_t key = 1; key <= (size_t)last; key++) places[key] += places[key - 1];
        for (const double *row = rows; row < rows + count * width; row += width)
            memcpy(sorted + places[(size_t)*row]++ * width, row, width * sizeof *row);
        memcpy(rows, sorted, count * width * sizeof *rows);
    }
    free(places);
    free(sorted);
}

void kdki_free_crossings(crossing_list *list)
{
    free(list->rows);
}
