#include "cli/plot/quantity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double DEGREES = 180 / M_PI;

static double dot(const double *a, const double *b, int axes)
{
    double sum = 0;
    for (int axis = 0; axis < axes; axis++) sum += a[axis] * b[axis];
    return sum;
}

enum {
    RADIUS,
    AXIAL_RADIUS,
    AZIMUTH,
    POLAR_ANGLE,
    SPEED,
    RADIAL_VELOCITY,
    AXIAL_RADIAL_VELOCITY,
    AZIMUTHAL_VELOCITY,
    LX,
    LY,
    LZ,
    MOMENTUM,
    FORMULAS
};

static double cross(const double *x, const double *v, int axis)
{
    return x[(axis + 1) % 3] * v[(axis + 2) % 3] - x[(axis + 2) % 3] * v[(axis + 1) % 3];
}

/* There are three axes at least, with zeros for those that the bodies lack. */
static double evaluate(int formula, const double *x, const double *v, int axes)
{
    switch (formula) {
    case RADIUS: return sqrt(dot(x, x, axes));
    case AXIAL_RADIUS: return hypot(x[0], x[1]);
    case AZIMUTH: return DEGREES * atan2(x[1], x[0]);
    case POLAR_ANGLE: return DEGREES * atan2(hypot(x[0], x[1]), x[2]);
    case SPEED: return sqrt(dot(v, v, axes));
    case RADIAL_VELOCITY: return dot(x, v, axes) / sqrt(dot(x, x, axes));
    case AXIAL_RADIAL_VELOCITY: return dot(x, v, 2) / hypot(x[0], x[1]);
    case AZIMUTHAL_VELOCITY: return cross(x, v, 2) / hypot(x[0], x[1]);
    case MOMENTUM: return hypot(hypot(cross(x, v, 0), cross(x, v, 1)), cross(x, v, 2));
    default: return cross(x, v, formula - LX);
    }
}

enum { LENGTH = 1, NEEDS_VELOCITY = 2, WRAPS = 4, IS_A_SPEED = 8 };

static const struct formula {
    const char *name, *label;

    int fewest_axes, most_axes;
    unsigned traits;
} formulas[] = {
    [RADIUS] = {"r", "r", 1, KDK_MAX_DIMENSION, LENGTH},
    [AXIAL_RADIUS] = {"R", "R", 2, 3, LENGTH},
    [AZIMUTH] = {"phi", "phi (degrees)", 2, 3, WRAPS},
    [POLAR_ANGLE] = {"theta", "theta (degrees)", 3, 3, 0},
    [SPEED] = {"speed", "speed", 1, KDK_MAX_DIMENSION, NEEDS_VELOCITY | IS_A_SPEED},
    [RADIAL_VELOCITY] = {"vr", "vr", 1, KDK_MAX_DIMENSION, NEEDS_VELOCITY | IS_A_SPEED},
    [AXIAL_RADIAL_VELOCITY] = {"vR", "vR", 2, 3, NEEDS_VELOCITY | IS_A_SPEED},
    [AZIMUTHAL_VELOCITY] = {"vphi", "vphi", 2, 3, NEEDS_VELOCITY | IS_A_SPEED},
    [LX] = {"lx", "lx", 3, 3, NEEDS_VELOCITY},
    [LY] = {"ly", "ly", 3, 3, NEEDS_VELOCITY},
    [LZ] = {"lz", "lz", 2, 3, NEEDS_VELOCITY},
    [MOMENTUM] = {"l", "l", 2, 3, NEEDS_VELOCITY},
};

static bool applies(const struct formula *formula, const kdk_table_info *info)
{
    return info->dimension >= formula->fewest_axes && info->dimension <= formula->most_axes &&
           (info->has_velocity || !(formula->traits & NEEDS_VELOCITY));
}

static bool refuse_name(const kdk_table_info *info, const char *name)
{
    char columns[MESSAGE_SIZE] = "", derived[MESSAGE_SIZE] = "";
    for (int i = 0; i < info->columns; i++) list_item(columns, ", ", info->names[i]);
    for (int i = 0; i < FORMULAS; i++)
        if (applies(&formulas[i], info)) list_item(derived, ", ", formulas[i].name);
    return fail_usage("there is no column '%s' to draw; choose from %s, or the derived %s", name, columns,
                      derived);
}

static bool check_units(const kdk_table_info *info, const struct formula *formula)
{
    for (int column = 0; column < info->dimension * (formula->traits & NEEDS_VELOCITY ? 2 : 1); column++) {
        const int first = column - column % info->dimension;
        if (!is_same_unit(info->units[column], info->units[first]))
            return fail(
                "%s cannot be derived, since %s and %s have different units; convert them with run --units",
                formula->name, info->names[first], info->names[column]);
    }
    return true;
}

bool quantity_find(struct quantity *quantity, const kdk_table *table, const char *name)
{
    const kdk_table_info *info = kdk_table_describe(table);
    int column = kdk_table_find(table, name);
    if (column != NO_COLUMN) {
        bool is_position = column < info->dimension;
        *quantity =
            (struct quantity){info->names[column], column,      NULL,
                              is_position,         is_position, is_position ? info->periods[column] : 0,
                              info->units[column]};
        return true;
    }
    for (const struct formula *formula = formulas; formula < formulas + FORMULAS; formula++)
        if (strcmp(formula->name, name) == 0 && applies(formula, info)) {
            *quantity = (struct quantity){formula->label,
                                          NO_COLUMN,
                                          formula,
                                          false,
                                          formula->traits & LENGTH,
                                          formula->traits & WRAPS ? 360 : 0,
                                          formula->traits & LENGTH       ? info->units[0]
                                          : formula->traits & IS_A_SPEED ? info->units[info->dimension]
                                                                         : NULL};
            return check_units(info, formula);
        }
    *quantity = (struct quantity){.label = "t", .column = NO_COLUMN};
    return strcmp(name, "t") == 0 || refuse_name(info, name);
}

static bool derive(const struct formula *formula, const struct block *block, double *values)
{
    const kdk_table_info *info = kdk_table_describe(block->table);
    size_t axes = (size_t)info->dimension, width = formula->traits & NEEDS_VELOCITY ? 2 * axes : axes;
    int columns[2 * KDK_MAX_DIMENSION];
    for (size_t i = 0; i < width; i++) columns[i] = (int)i;
    double *rows = calloc(block->count * width + 1, sizeof *rows);
    bool read = (rows || fail_memory()) && io_ok(kdk_table_numbers(block->table, block->frame, block->first,
                                                                   block->count, width, columns, rows));
    double x[KDK_MAX_DIMENSION] = {0}, v[KDK_MAX_DIMENSION] = {0};
    for (size_t i = 0; read && i < block->count; i++) {
        memcpy(x, rows + i * width, axes * sizeof *rows);
        memcpy(v, rows + i * width + axes, (width - axes) * sizeof *rows);
        values[i] = evaluate((int)(formula - formulas), x, v, info->dimension);
    }
    free(rows);
    return read;
}

bool quantity_read(const struct quantity *quantity, const struct block *block, double *values)
{
    if (quantity->formula) return derive(quantity->formula, block, values);
    if (quantity->column != NO_COLUMN)
        return io_ok(kdk_table_numbers(block->table, block->frame, block->first, block->count, 1,
                                       &quantity->column, values));
    for (size_t i = 0; i < block->count; i++) values[i] = block->time;
    return true;
}
