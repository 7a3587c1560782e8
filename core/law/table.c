#include "table.h"

#include "core/base/memory.h"
#include "core/base/mix.h"
#include "core/law/lattice.h"
#include "core/law/spline.h"
#include "core/law/strides.h"

#include <stdlib.h>
#include <string.h>

enum { SPARE = 8 };

table *kdki_hold_table(table *table)
{
    if (table) atomic_fetch_add(&table->holders, 1);
    return table;
}

void kdki_drop_table(table *table)
{
    if (!table || atomic_fetch_sub(&table->holders, 1) > 1) return;
    for (int axis = 0; axis < KDK_MAX_TABLE_AXES; axis++) {
        kdki_free_axis(&table->lookup.axes[axis]);
        kdki_array_destroy(table->strides[axis]);
    }
    kdki_array_destroy((void *)table->lookup.values);
    kdki_array_destroy((void *)table->lookup.spline);
    kdki_array_destroy(table->pieces);
    free(table->origin);
    free(table);
}

void kdki_visit_table(const table *table, void (*visit)(void *context, const void *start, size_t size),
                      void *context)
{
    const kdk_lookup *lookup = &table->lookup;
    const size_t points = lookup->axes[0].points;
    size_t values = lookup->stride, coefficients = lookup->stride;
    for (const kdk_axis *axis = lookup->axes; axis < lookup->axes + lookup->axis_count; axis++) {
        values *= axis->points;
        coefficients *= axis->points + 2;
        visit(context, axis->cells, (axis->points - 1) * sizeof *axis->cells);
        visit(context, table->strides[axis - lookup->axes], 2 * axis->points * sizeof(double));
    }
    visit(context, lookup->values, (values + SPARE) * sizeof(double));
    visit(context, lookup->spline, (coefficients + SPARE) * sizeof(double));
    if (table->pieces) visit(context, table->pieces, (points - 1) * sizeof *table->pieces);
}

static uint64_t add_to_checksum(uint64_t sum, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        sum = mix(sum ^ bits);
    }
    return mix(sum ^ count);
}

/* An axis that counts comes last, and lengthens each point's list of values. */
static void copy_values(double *values, const kdk_lookup *lookup, const table_form *form,
                        const lattice *lattice)
{
    const size_t named = (size_t)form->value_count;
    size_t at[KDK_MAX_TABLE_AXES] = {0};
    while (at[0] < lattice->points[0]) {
        ptrdiff_t from = lattice->first;
        for (uint32_t i = 0; i < lookup->axis_count; i++)
            from += (ptrdiff_t)given_index(lattice, (int)i, at[i]) * lattice->steps[i];
        for (size_t k = 0; k < lookup->value_count; k += named) {
            for (size_t i = 0; i < named; i++)
                if (form->values[i].array)
                    values[k + i] = form->values[i].array->values[from] * form->values[i].scale;
            from += lattice->steps[form->axis_count - 1];
        }
        values += lookup->stride;
        uint32_t axis = lookup->axis_count - 1;
        while (++at[axis] == lattice->points[axis] && axis) at[axis--] = 0;
    }
}

static bool fit_axes(kdk_lookup *lookup, const lattice *lattice, size_t size)
{
    size_t outer = 1, inner = size;
    for (uint32_t i = 0; i < lookup->axis_count; outer *= lattice->points[i++] + 2) {
        const size_t count = lattice->points[i];
        const double *x = lattice->coordinates[i], *own = x + lattice->images[i];
        inner /= count; /* NOLINT(clang-analyzer-core.DivideZero): an axis has two points or more */
        double *fitted = kdki_array_create(outer * (count + 2) * inner + SPARE, sizeof *fitted);
        const bool done =
            fitted && kdki_make_axis(&lookup->axes[i], x, count) &&
            kdki_fit_spline(fitted, i ? lookup->spline : lookup->values, x, outer, count, inner);
        kdki_array_destroy((void *)lookup->spline);
        lookup->spline = fitted;
        if (!done) return false;
        if (own > x && own[0] > own[1] - own[0]) lookup->axes[i].hole = own[0];
    }
    return true;
}

static axis_kind kind_of(form_name axis)
{
    static const char names[] = "xyzRrt";
    const char *found = axis.length == 1 ? strchr(names, *axis.text) : NULL;
    return found ? (axis_kind)(found - names) : OTHER_AXIS;
}

static kdk_status fill(table *table, const table_form *form, const lattice *lattice)
{
    kdk_lookup *lookup = &table->lookup;
    const bool counts = form->axes[form->axis_count - 1].counts;
    const size_t value_count =
        (size_t)form->value_count * (counts ? lattice->points[form->axis_count - 1] : 1);
    if (value_count > KDK_MAX_TABLE_VALUES)
        return FAIL(KDK_ERROR_DATA, "%s has %zu values at each point; a table has at most %d", table->origin,
                    value_count, KDK_MAX_TABLE_VALUES);
    lookup->axis_count = (uint32_t)(form->axis_count - counts);
    lookup->value_count = (uint32_t)value_count;
    lookup->stride = value_count == 1 ? 1 : round_up(value_count, 4);
    size_t points = 1;
    for (int i = 0; i < form->axis_count - counts; i++) {
        table->checksum = add_to_checksum(table->checksum, lattice->coordinates[i], lattice->points[i]);
        table->axis_kinds[i] = kind_of(form->axes[i]);
        points *= lattice->points[i];
    }
    if (points * value_count > KDK_MAX_TABLE_SIZE)
        return FAIL(KDK_ERROR_DATA, "%s makes a table of %zu numbers; a table has at most %d", table->origin,
                    points * value_count, KDK_MAX_TABLE_SIZE);
    const size_t size = points * lookup->stride;
    TRY(kdki_check_memory(3.0 * (double)size * sizeof(double), (double)points, "points of a table"));
    double *values = kdki_array_create(size + SPARE, sizeof *values);
    if (!(lookup->values = values)) return FAIL_MEMORY();
    copy_values(values, lookup, form, lattice);
    table->checksum = add_to_checksum(table->checksum, values, size);
    return fit_axes(lookup, lattice, size) && kdki_find_strides(table->strides, lookup, lattice)
               ? KDK_OK
               : FAIL_MEMORY();
}

kdk_status kdki_make_table(table **made, const table_form *form, const kdk_data *data)
{
    lattice lattice = {0};
    table *table = kdki_hold_table(calloc(1, sizeof *table));
    kdk_status status = table && (table->origin = strdup(data->origin))
                            ? kdki_find_lattice(&lattice, form, data)
                            : FAIL_MEMORY();
    if (!status) status = fill(table, form, &lattice);
    kdki_free_lattice(&lattice);
    if (status)
        kdki_drop_table(table);
    else
        *made = table;
    return status;
}
