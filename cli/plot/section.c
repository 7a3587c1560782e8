/* A section is a table whose rows are not bodies, but their crossings of a surface. */
#include "cli/plot/quantity.h"

#include <math.h>

/* A crossing is this near its surface, relative to the largest position, even in float32. */
static const double FLAT = 1e-5;

bool is_section(const kdk_table *table)
{
    return kdk_table_describe(table)->frames == 1 &&
           kdk_table_find(table, SECTION_BODY_COLUMN) != NO_COLUMN &&
           kdk_table_find(table, "t") != NO_COLUMN && kdk_table_find(table, "snapshot") == NO_COLUMN &&
           kdk_table_find(table, "status") == NO_COLUMN;
}

/* Gives the axes along which the rows differ. One row is compared with the origin. */
static bool find_free_axes(const struct block *block, int *free_axes, int *count)
{
    int dimension = kdk_table_describe(block->table)->dimension;
    double values[BLOCK_ROWS], spreads[KDK_MAX_DIMENSION] = {0}, largest = 0;
    for (int axis = 0; axis < dimension; axis++) {
        if (!quantity_read(&(struct quantity){.column = axis}, block, values)) return false;
        for (size_t i = 0; i < block->count; i++) {
            spreads[axis] = fmax(spreads[axis], fabs(values[i] - (block->count > 1 ? values[0] : 0)));
            largest = fmax(largest, fabs(values[i]));
        }
    }
    for (int axis = 0; axis < dimension; axis++)
        if (spreads[axis] > FLAT * largest) free_axes[(*count)++] = axis;
    return true;
}

bool section_choose_axes(const struct block *block, struct quantity axes[2])
{
    const kdk_table_info *info = kdk_table_describe(block->table);
    int free_axes[KDK_MAX_DIMENSION] = {0}, count = 0;
    if (!find_free_axes(block, free_axes, &count)) return false;
    if (count == info->dimension || (!count && !info->has_velocity)) return true;
    const char *first = info->names[free_axes[0]];
    const char *second = info->has_velocity ? info->names[info->dimension + free_axes[0]]
                         : count > 1        ? info->names[free_axes[1]]
                                            : NULL;
    return quantity_find(&axes[0], block->table, count && second ? first : "t") &&
           quantity_find(&axes[1], block->table, second ? second : first);
}
