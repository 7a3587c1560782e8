/* kickdrift expand: the table of the force `multipole`, from a file of bodies. */
#include "cli/commands/commands.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GM "L^3/T^2"

enum { MAX_DEGREE = 15, FEWEST_RADII = 4, MOST_RADII = 10000 };

struct expansion {
    const char *snapshot, *output, *column, *units;
    double gm, center[3], degree, radius_count;
    size_t count;
    double *x, *masses, *radii, *terms;
};

static bool read_numbers(const char *text, double *values, int count)
{
    for (; count--; text++) {
        text = kdk_io_parse_leading_number(text + strspn(text, " "), values);
        if (!text || !isfinite(*values++) || *text != (count ? ',' : '\0')) return false;
    }
    return true;
}

static bool read_whole(const struct arguments *arguments, const char *flag, int least, int most,
                       double *value)
{
    const char *text = arguments_find(arguments, flag);
    return !text ||
           (read_numbers(text, value, 1) && *value == floor(*value) && *value >= least && *value <= most) ||
           fail_usage("--%s: '%s' is not a whole number from %d to %d", flag, text, least, most);
}

static bool read_settings(struct expansion *wanted, const struct arguments *arguments)
{
    const char *gm = arguments_find(arguments, "gm"), *center = arguments_find(arguments, "center");
    wanted->snapshot = arguments->file;
    wanted->units = arguments_find(arguments, "units");
    wanted->column = !gm ? "gm" : *gm == '@' ? gm + 1 : NULL;
    return ((wanted->output = arguments_find(arguments, "output")) ||
            fail_usage("expand needs -o TABLE.h5 or -o TABLE.csv")) &&
           (!kdk_io_same_file(wanted->snapshot, wanted->output) ||
            fail_usage("%s cannot be both the snapshot and the table", wanted->output)) &&
           (wanted->column || read_numbers(gm, &wanted->gm, 1) ||
            (wanted->units ? io_ok(kdk_units_value(wanted->units, "--gm", gm, GM, &wanted->gm))
                           : fail_usage("--gm must be a finite number or @column, not '%s'", gm))) &&
           (!center || read_numbers(center, wanted->center, 3) ||
            fail_usage("--center takes three numbers, X,Y,Z, not '%s'", center)) &&
           read_whole(arguments, "degree", 0, MAX_DEGREE, &wanted->degree) &&
           read_whole(arguments, "radii", FEWEST_RADII, MOST_RADII, &wanted->radius_count);
}

static bool convert(const struct expansion *made, const kdk_table_info *info, int column,
                    const char *dimension, double *values, size_t stride)
{
    const char *name = info->names[column], *unit = info->units[column];
    if (!unit) return true;
    if (!made->units)
        return fail("%s has %s in %s; say with --units what to expand it in, such as kpc,Myr", made->snapshot,
                    name, unit);
    char one[KDK_UNIT_SIZE];
    double factor;
    snprintf(one, sizeof one, "1 %s", unit);
    if (!io_ok(kdk_units_value(made->units, name, one, dimension, &factor))) return false;
    for (size_t i = 0; i < made->count; i++) values[i * stride] *= factor;
    return true;
}

static bool take_bodies(struct expansion *made, kdk_table *table)
{
    const kdk_table_info *info = kdk_table_describe(table);
    const int column = kdk_table_find(table, made->column);
    const size_t count = made->count = info->bodies, frame = info->frames - 1;
    if (info->dimension != 3)
        return fail("%s has %d axes, and an expansion needs x, y and z", made->snapshot, info->dimension);
    if (made->column && column < 0)
        return fail("%s has no column '%s'; give the masses as --gm @COLUMN, or one for all as --gm NUMBER",
                    made->snapshot, made->column);
    if (!(made->x = calloc(count, 3 * sizeof(double))) || !(made->masses = calloc(count, sizeof(double))))
        return fail_memory();
    if (!io_ok(kdk_table_numbers(table, frame, 0, count, 3, (const int[]){0, 1, 2}, made->x)) ||
        (made->column && !io_ok(kdk_table_numbers(table, frame, 0, count, 1, &column, made->masses))))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (!convert(made, info, axis, "L", made->x + axis, 3)) return false;
    if (made->column && !convert(made, info, column, GM, made->masses, 1)) return false;
    for (size_t i = 0; i < 3 * count; i++) made->x[i] -= made->center[i % 3];
    for (size_t i = 0; !made->column && i < count; i++) made->masses[i] = made->gm;
    return true;
}

static bool expanded_ok(const struct expansion *made, kdk_status status)
{
    return status == KDK_OK || fail("%s: %s", made->snapshot, kdk_error_message());
}

static bool write_expansion(struct expansion *made)
{
    const size_t radii = (size_t)made->radius_count, terms = (size_t)pow(made->degree + 1, 2);
    if (!radii || !terms) return fail_usage("an expansion needs radii and terms");
    double numbers[KDK_MAX_TABLE_VALUES];
    for (size_t n = 0; n < terms; n++) numbers[n] = (double)n;
    if (!(made->radii = calloc(radii, sizeof(double))) ||
        !(made->terms = calloc(radii, terms * sizeof(double))))
        return fail_memory();
    const kdk_array arrays[] = {
        {"r", 1, {radii}, made->radii}, {"n", 1, {terms}, numbers}, {"term", 2, {radii, terms}, made->terms}};
    char length[KDK_UNIT_SIZE], potential[KDK_UNIT_SIZE];
    const char *const units[] = {length, NULL, potential};
    if (made->units && !(io_ok(kdk_units_spell(made->units, "L", length)) &&
                         io_ok(kdk_units_spell(made->units, "L^2/T^2", potential))))
        return false;
    if (!expanded_ok(made, kdk_expand_radii(made->count, made->x, radii, made->radii)) ||
        !expanded_ok(made, kdk_expand(made->count, made->x, made->masses, (int)made->degree, radii,
                                      made->radii, made->terms)) ||
        !io_ok(kdk_data_write_with_units(&(kdk_data){"the expansion", 3, arrays, NULL},
                                         made->units ? units : NULL, made->output)))
        return false;
    double offset[3];
    if (kdk_expand_is_off_center(made->count, made->x, made->masses, offset))
        warning("the bodies lie to one side of the centre, so the expansion is poor; their centre of mass is "
                "--center=%.6g,%.6g,%.6g",
                made->center[0] + offset[0], made->center[1] + offset[1], made->center[2] + offset[2]);
    fprintf(stderr, "%zu bodies to degree %g, on %zu radii from %.4g to %.4g\n", made->count, made->degree,
            radii, made->radii[0], made->radii[radii - 1]);
    return true;
}

void command_expand(const struct arguments *arguments)
{
    struct expansion made = {.degree = 6, .radius_count = 64};
    kdk_table *table = read_settings(&made, arguments) ? open_bodies(arguments, 0) : NULL;
    const bool has_bodies = table && take_bodies(&made, table);
    kdk_table_close(table);
    if (has_bodies) write_expansion(&made);
    free(made.x);
    free(made.masses);
    free(made.radii);
    free(made.terms);
}
