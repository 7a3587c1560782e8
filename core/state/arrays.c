#include "arrays.h"

#include "core/base/memory.h"
#include "core/base/values.h"

#include <stdlib.h>

kdk_status kdki_rename_array(body_array *array, const char *name)
{
    char *copy = strdup(name);
    if (!copy) return FAIL_MEMORY();
    free(array->name);
    array->name = copy;
    array->output = array->spec->output;
    if (array->output.name && !(array->spec->traits & IS_COLUMN) && strcmp(name, array->spec->name) != 0)
        array->output.name = copy;
    return KDK_OK;
}

kdk_status kdki_list_array(array_list *list, const array_spec *spec, const char *name, int rows)
{
    body_array *grown = realloc(list->at, (size_t)(list->count + 1) * sizeof *grown);
    if (!grown) return FAIL_MEMORY();
    list->at = grown;
    const size_t size = spec->item_size == LANE_WIDTH ? list->lane_width : spec->item_size;
    grown[list->count] =
        (body_array){spec, .item_size = size, .stride = kdki_row_stride(list->room, size), .rows = rows};
    TRY(kdki_rename_array(&grown[list->count], name));
    list->count++;
    return KDK_OK;
}

kdk_status kdki_fill_array(const array_list *list, body_array *array)
{
    if (array->data) return KDK_OK;
    if (!(array->data = kdki_array_create(array->stride, (size_t)array->rows)))
        return FAIL(KDK_ERROR_MEMORY, "out of memory for %zu bodies", list->bodies);
    if (array->spec->blank != 0) kdki_blank_array(array, 0, list->bodies);
    return KDK_OK;
}

void kdki_drop_array(body_array *array)
{
    kdki_array_destroy(array->data);
    array->data = NULL;
}

void kdki_blank_array(const body_array *array, size_t first, size_t count)
{
    for (int row = 0; row < array->rows; row++) {
        if (array->spec->blank == 0)
            memset((char *)array_row(array, row) + first * array->item_size, 0, count * array->item_size);
        for (size_t body = first; array->spec->blank != 0 && body < first + count; body++)
            put_value(array_row(array, row), body, array->item_size, array->spec->blank);
    }
}

void kdki_reset_arrays(const array_list *list, unsigned trait, size_t first, size_t count)
{
    for (int i = 0; i < list->count; i++)
        if (list->at[i].data && list->at[i].spec->traits & trait)
            kdki_blank_array(&list->at[i], first, count);
}

kdk_status kdki_make_room(array_list *list, size_t room)
{
    body_array *moved = calloc((size_t)list->count, sizeof *moved);
    bool whole = moved;
    for (int i = 0; whole && i < list->count; i++) {
        moved[i] = list->at[i];
        moved[i].stride = kdki_row_stride(room, moved[i].item_size);
        if (!list->at[i].data) continue;
        if ((whole = (moved[i].data = kdki_array_create(moved[i].stride, (size_t)moved[i].rows))))
            kdki_gather_array(&moved[i], &list->at[i], NULL, list->bodies);
    }
    body_array *spare = whole ? list->at : moved;
    for (int i = 0; spare && i < list->count; i++) kdki_drop_array(&spare[i]);
    free(spare);
    if (!whole) return FAIL(KDK_ERROR_MEMORY, "out of memory for %zu bodies", room);
    list->at = moved;
    list->room = room;
    return KDK_OK;
}

void kdki_free_arrays(array_list *list)
{
    for (int i = 0; i < list->count; i++) {
        kdki_drop_array(&list->at[i]);
        free(list->at[i].name);
    }
    free(list->at);
}

static body_array *entry_of(const array_list *list, const char *name)
{
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->at[i].spec->name, name) == 0) return &list->at[i];
    return NULL;
}

body_array *kdki_find_array(const array_list *list, const char *name)
{
    body_array *array = entry_of(list, name);
    return array && array->data ? array : NULL;
}

kdk_status kdki_need_array(array_list *list, const array_spec *spec, int rows)
{
    if (!entry_of(list, spec->name)) TRY(kdki_list_array(list, spec, spec->name, rows));
    body_array *array = entry_of(list, spec->name);
    TRY(kdki_fill_array(list, array));
    array->idle = false;
    return KDK_OK;
}

kdk_status kdki_use_array(array_list *list, const array_spec *spec, int rows, bool used)
{
    if (used) return kdki_need_array(list, spec, rows);
    body_array *array = entry_of(list, spec->name);
    if (array) array->idle = true;
    return KDK_OK;
}

kdk_status kdki_renew_array(array_list *list, const array_spec *spec, int rows)
{
    if (rows && !entry_of(list, spec->name)) TRY(kdki_list_array(list, spec, spec->name, rows));
    body_array *array = entry_of(list, spec->name);
    if (!array) return KDK_OK;
    body_array fresh = *array;
    fresh.data = NULL;
    fresh.rows = rows;
    fresh.idle = false;
    TRY(kdki_check_memory((double)fresh.stride * rows, (double)list->bodies, "bodies"));
    if (rows) TRY(kdki_fill_array(list, &fresh));
    kdki_drop_array(array);
    *array = fresh;
    return KDK_OK;
}

static bool precedes(const body_array *a, const body_array *b)
{
    return a->spec->rank != b->spec->rank ? a->spec->rank < b->spec->rank : strcmp(a->name, b->name) < 0;
}

const body_array *kdki_next_array(const array_list *list, const body_array *previous)
{
    const body_array *next = NULL;
    for (const body_array *array = list->at; array < list->at + list->count; array++)
        if (is_in_use(array) && (array->spec->traits & SAVED || array->spec->output.name) &&
            (!previous || precedes(previous, array)) && (!next || precedes(array, next)))
            next = array;
    return next;
}

void kdki_gather_array(body_array *to, const body_array *from, const size_t *bodies, size_t count)
{
    const size_t size = to->item_size;
    for (size_t i = 0, run; i < count; i += run) {
        const size_t first = bodies ? bodies[i] : 0;
        for (run = bodies ? 1 : count; i + run < count && bodies[i + run] == first + run;) run++;
        /* A float64 copy of a compensated system inherits rows that it has no use for. */
        for (int row = 0; row < to->rows && row < from->rows; row++)
            copy_item((char *)array_row(to, row) + i * size, 0, (char *)array_row(from, row) + first * size,
                      0, run * size);
    }
}

void kdki_gather_arrays(array_list *to, const array_list *from, const size_t *bodies)
{
    for (int i = 0; i < to->count && i < from->count; i++)
        if (to->at[i].data && from->at[i].data)
            kdki_gather_array(&to->at[i], &from->at[i], bodies, to->bodies);
}

void kdki_copy_body(array_list *to, size_t to_body, const array_list *from, size_t from_body, unsigned except)
{
    for (int i = 0; i < to->count && i < from->count; i++) {
        const body_array *target = &to->at[i], *source = &from->at[i];
        if (!target->data || !source->data || target->spec->traits & except) continue;
        for (int row = 0; row < target->rows; row++)
            copy_item(array_row(target, row), to_body, array_row(source, row), from_body, target->item_size);
    }
}
