#include "lattice.h"

#include "core/base/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REFUSE(data, format, ...) FAIL(KDK_ERROR_DATA, "%s" format, (data)->origin, __VA_ARGS__)

static place_text in_brackets(const char *lead, const size_t *numbers, size_t count)
{
    place_text list;
    int length = snprintf(list.text, sizeof list.text, "%s[", lead);
    for (size_t i = 0; i < count; i++)
        length += snprintf(list.text + length, sizeof list.text - (size_t)length, "%zu%s", numbers[i],
                           i + 1 < count ? ", " : "]");
    return list;
}

place_text kdki_place_in(const kdk_data *data, const kdk_array *array, size_t index)
{
    place_text place;
    size_t indices[KDK_MAX_TABLE_AXES];
    if (data->lines) {
        snprintf(place.text, sizeof place.text, "line %zu", data->lines[index]);
        return place;
    }
    for (size_t i = array->rank; i--; index /= array->shape[i]) indices[i] = index % array->shape[i];
    return in_brackets("index ", indices, array->rank);
}

static kdk_status check_array(const kdk_data *data, const form_name *name)
{
    const kdk_array *array = name->array;
    if (!array) return KDK_OK;
    if (array->rank < 1 || array->rank > KDK_MAX_TABLE_AXES)
        return REFUSE(data, ": %s has %zu axes; an array of a table has 1 to 3", array->name, array->rank);
    double size = 1;
    for (size_t i = 0; i < array->rank; i++) size *= (double)array->shape[i];
    if (size > KDK_MAX_TABLE_SIZE)
        return REFUSE(data, ": %s has %.0f numbers; a table has at most %d", array->name, size,
                      KDK_MAX_TABLE_SIZE);
    for (size_t i = 0; i < (size_t)size; i++)
        if (!isfinite(array->values[i] * name->scale))
            return REFUSE(data, ", %s: %s is %s; every number of a table must be finite",
                          kdki_place_in(data, array, i).text, array->name,
                          isnan(array->values[i]) ? "missing or no number" : "infinite");
    return KDK_OK;
}

static kdk_status check_shape(const kdk_data *data, const kdk_array *array, const size_t *shape, size_t rank)
{
    if (array->rank == rank && memcmp(array->shape, shape, rank * sizeof *shape) == 0) return KDK_OK;
    return REFUSE(data, ": %s has the shape %s, but the coordinates need %s", array->name,
                  in_brackets("", array->shape, array->rank).text, in_brackets("", shape, rank).text);
}

static kdk_status check_axis(const lattice *lattice, int axis, const form_name *name, const kdk_data *data)
{
    const double *x = lattice->coordinates[axis];
    const size_t count = lattice->points[axis];
    if (count < (name->counts ? 1 : 2) || count > KDK_MAX_TABLE_POINTS)
        return REFUSE(data, ": %s has %zu point%s; an axis has 2 to %d", name->array->name, count,
                      count == 1 ? "" : "s", KDK_MAX_TABLE_POINTS);
    for (size_t i = 0; i < count; i++) {
        const double here = x[i] * name->scale;
        if (name->counts && here != (double)i)
            return REFUSE(data, ": %s must count 0, 1, 2, ... without a gap, but has %g for %zu",
                          name->array->name, here, i);
        if (fabs(here) > 1e100 || (i && here - x[i - 1] * name->scale < 1e-100))
            return REFUSE(data,
                          ": %s = %g is beyond 1e100, or within 1e-100 of its neighbour; rescale the units",
                          name->array->name, here);
    }
    return KDK_OK;
}

/* The coordinates are kept rising, so the values along an axis that falls are read backwards. */
static void reverse_axis(lattice *lattice, int axis)
{
    lattice->first += (ptrdiff_t)(lattice->points[axis] - 1) * lattice->steps[axis];
    lattice->steps[axis] *= -1;
}

static kdk_status take_axis(lattice *lattice, int axis, const kdk_data *data, const kdk_array *array)
{
    const size_t count = array->shape[0];
    const double *given = array->values;
    const bool falls = count && given[count - 1] < given[0];
    double *kept = lattice->coordinates[axis] = kdki_array_create(count, sizeof *kept);
    if (!kept) return FAIL_MEMORY();
    for (size_t i = 0; i < count; i++) {
        const double here = given[i], before = i ? given[i - 1] : NAN;
        if (here == before)
            return REFUSE(data, ", %s: %s = %.15g is repeated", kdki_place_in(data, array, i).text,
                          array->name, here);
        if (falls ? here > before : here < before)
            return REFUSE(data, ", %s: %s = %.15g follows %.15g; the coordinates must be sorted",
                          kdki_place_in(data, array, i).text, array->name, here, before);
        kept[falls ? count - 1 - i : i] = here;
    }
    lattice->points[axis] = count;
    if (falls) reverse_axis(lattice, axis);
    return KDK_OK;
}

/* ---- One array for each axis, and values of the grid's shape ---- */

static kdk_status from_axes(lattice *lattice, const table_form *form, const kdk_data *data, size_t *shape)
{
    size_t step = 1;
    for (int axis = form->axis_count; axis--; step *= shape[axis]) {
        const kdk_array *array = form->axes[axis].array;
        if (array->rank != 1)
            return REFUSE(data, ": %s has the shape %s, but coordinates are one list for each axis",
                          array->name, in_brackets("", array->shape, array->rank).text);
        lattice->steps[axis] = (ptrdiff_t)step;
        TRY(take_axis(lattice, axis, data, array));
        TRY(check_axis(lattice, axis, &form->axes[axis], data));
        shape[axis] = array->shape[0];
    }
    return KDK_OK;
}

/* ---- A row for each point ---- */

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The different numbers of a column, rising; NULL without memory. */
static double *distinct(const kdk_array *column, size_t *count)
{
    const size_t rows = column->shape[0];
    double *found = kdki_array_create(rows, sizeof *found);
    size_t kept = 0;
    for (size_t i = 0; found && i < rows; i++)
        if (i == 0 || column->values[i] != column->values[i - 1]) found[kept++] = column->values[i];
    if (found) qsort(found, kept, sizeof *found, by_value);
    *count = 0;
    for (size_t i = 0; i < kept; i++)
        if (i == 0 || found[i] != found[i - 1]) found[(*count)++] = found[i];
    return found;
}

static name_list point_text(const table_form *form, const double *point)
{
    name_list list = {""};
    for (int axis = 0; axis < form->axis_count; axis++) {
        kdki_set_message("%.80s = %.15g", form->axes[axis].array->name, point[axis]); /* in no locale */
        kdki_list_name(&list, kdk_error_message());
    }
    return list;
}

static bool row_is(const table_form *form, size_t row, const double *point)
{
    bool same = row < form->axes[0].array->shape[0];
    for (int axis = 0; same && axis < form->axis_count; axis++)
        same = form->axes[axis].array->values[row] == point[axis];
    return same;
}

static bool has_row(const table_form *form, size_t end, const double *point)
{
    for (size_t row = 0; row < end; row++)
        if (row_is(form, row, point)) return true;
    return false;
}

/* Says why a row is not the point that was due. */
static kdk_status refuse_row(const table_form *form, const kdk_data *data, size_t row, const double *due)
{
    const size_t rows = form->axes[0].array->shape[0];
    const place_text place = kdki_place_in(data, form->axes[0].array, smaller(row, rows - 1));
    double found[KDK_MAX_TABLE_AXES] = {0};
    for (int axis = 0; row < rows && axis < form->axis_count; axis++)
        found[axis] = form->axes[axis].array->values[row];
    const name_list here = point_text(form, found), wanted = point_text(form, due);
    if (row < rows && has_row(form, row, found))
        return REFUSE(data, ", %s: the point %s is repeated", place.text, here.text);
    if (!has_row(form, rows, due))
        return REFUSE(data, ", %s: the grid has a gap: no row has %s", place.text, wanted.text);
    return REFUSE(data, ", %s: %s stands where %s is due; the rows must be sorted by their coordinates",
                  place.text, here.text, wanted.text);
}

/* The rows run through the axes like nested loops, in any order of nesting. */
static void find_nesting(lattice *lattice, const table_form *form, size_t rows)
{
    size_t changes[KDK_MAX_TABLE_AXES];
    for (int axis = 0; axis < form->axis_count; axis++) {
        const double *column = form->axes[axis].array->values;
        for (changes[axis] = 0; changes[axis] < rows && column[changes[axis]] == column[0];) changes[axis]++;
    }
    for (int axis = 0; axis < form->axis_count; axis++) {
        lattice->steps[axis] = 1;
        for (int other = 0; other < form->axis_count; other++)
            if (changes[other] < changes[axis] || (changes[other] == changes[axis] && other > axis))
                lattice->steps[axis] *= (ptrdiff_t)lattice->points[other];
    }
}

static kdk_status from_rows(lattice *lattice, const table_form *form, const kdk_data *data, size_t rows)
{
    bool falls[KDK_MAX_TABLE_AXES];
    size_t total = 1;
    for (int axis = 0; axis < form->axis_count; axis++) {
        const kdk_array *column = form->axes[axis].array;
        TRY(check_shape(data, column, &rows, 1));
        if (!(lattice->coordinates[axis] = distinct(column, &lattice->points[axis]))) return FAIL_MEMORY();
        TRY(check_axis(lattice, axis, &form->axes[axis], data));
        falls[axis] = column->values[rows - 1] < column->values[0];
        total *= lattice->points[axis];
    }
    find_nesting(lattice, form, rows);
    for (size_t row = 0; row < larger(rows, total); row++) {
        double due[KDK_MAX_TABLE_AXES] = {0};
        for (int axis = 0; axis < form->axis_count; axis++) {
            const size_t count = lattice->points[axis], i = row / (size_t)lattice->steps[axis] % count;
            due[axis] = lattice->coordinates[axis][falls[axis] ? count - 1 - i : i];
        }
        if (row >= total || !row_is(form, row, due)) return refuse_row(form, data, row, due);
    }
    for (int axis = 0; axis < form->axis_count; axis++)
        if (falls[axis]) reverse_axis(lattice, axis);
    return KDK_OK;
}

static kdk_status scale_and_mirror(lattice *lattice, int axis, const form_name *name)
{
    double *x = lattice->coordinates[axis];
    for (size_t i = 0; i < lattice->points[axis]; i++) x[i] *= name->scale;
    if (!name->mirrored) return KDK_OK;
    const bool starts_at_zero = fabs(x[0]) <= 1e-9 * (x[1] - x[0]); /* but for rounding */
    if (x[0] < 0 && !starts_at_zero) return KDK_OK;
    lattice->points[axis] += lattice->images[axis] = lattice->points[axis] - starts_at_zero;
    double *both = lattice->coordinates[axis] = kdki_array_create(lattice->points[axis], sizeof *x);
    for (size_t i = 0; both && i < lattice->points[axis]; i++)
        both[i] = (i < lattice->images[axis] ? -1 : 1) * x[given_index(lattice, axis, i)];
    kdki_array_destroy(x);
    return both ? KDK_OK : FAIL_MEMORY();
}

kdk_status kdki_find_lattice(lattice *lattice, const table_form *form, const kdk_data *data)
{
    bool in_rows = form->axis_count > 1;
    for (int i = 0; i < form->axis_count; i++) TRY(check_array(data, &form->axes[i]));
    for (const form_name *value = form->values; value < form->values + form->value_count; value++) {
        TRY(check_array(data, value));
        in_rows &= !value->array || value->array->rank == 1;
    }

    size_t shape[KDK_MAX_TABLE_AXES] = {1};
    for (size_t i = 0; i < form->axes[0].array->rank; i++) shape[0] *= form->axes[0].array->shape[i];
    for (int axis = 0; axis < KDK_MAX_TABLE_AXES; axis++) lattice->points[axis] = 1;
    TRY(in_rows ? from_rows(lattice, form, data, shape[0]) : from_axes(lattice, form, data, shape));
    for (const form_name *value = form->values; value < form->values + form->value_count; value++)
        if (value->array) TRY(check_shape(data, value->array, shape, in_rows ? 1 : (size_t)form->axis_count));
    for (int i = 0; i < form->axis_count; i++) TRY(scale_and_mirror(lattice, i, &form->axes[i]));
    return KDK_OK;
}

void kdki_free_lattice(lattice *lattice)
{
    for (int axis = 0; axis < KDK_MAX_TABLE_AXES; axis++) kdki_array_destroy(lattice->coordinates[axis]);
}
