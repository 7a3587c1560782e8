/* The derivatives of a table that laws do not ask for themselves. Lane code. */
#pragma once

#include <kickdrift/tables.h>

/* What four neighbouring coefficients count for, or for a linear table two values. */
KDK_INLINE kdk_quad derivative_weights(kdk_cell_place cell, kdk_number x, bool is_linear, uint32_t order)
{
    const kdk_number u = (x - cell->start) * cell->per_width, rate = cell->per_width, zero = 0;
    if (is_linear && order == 0) return (kdk_quad){1 - u, u, zero, zero};
    if (is_linear)
        return order == 1 ? (kdk_quad){-rate, rate, zero, zero} : (kdk_quad){zero, zero, zero, zero};
    if (order < 2) return order ? kdk_weights_at(cell, x).slope : kdk_weights_at(cell, x).value;
    if (order == 2) return (cell->basis[3] * (3 * u) + cell->basis[2]) * (2 * rate * rate);
    return cell->basis[3] * (6 * rate * rate * rate);
}

/* `orders` has two bits for each axis. Beyond its end a table is flat along that axis. */
static kdk_real table_derivative(const kdk_lookup *lookup, const kdk_real *at, bool is_linear,
                                 uint32_t orders, uint32_t value)
{
    const uint32_t axes = lookup->axis_count, bits = is_linear ? 1 : 2;
    size_t steps[KDK_MAX_TABLE_AXES];
    steps[axes - 1] = lookup->stride;
    for (uint32_t i = axes - 1; i > 0; i--)
        steps[i - 1] = steps[i] * (lookup->axes[i].points + (is_linear ? 0 : 2));
    kdk_real result = {0};
    for (int lane = 0; lane < KDK_LANES; lane++) {
        kdk_quad weights[KDK_MAX_TABLE_AXES];
        kdk_place first = (is_linear ? lookup->values : lookup->spline) + value;
        for (uint32_t i = 0; i < axes; i++) {
            const kdk_number x = kdk_on_axis(&lookup->axes[i], KDK_NUMBER(at[i][lane]));
            const kdk_index cell = kdk_cell_of(&lookup->axes[i], x);
            weights[i] =
                derivative_weights(kdk_cell_at(&lookup->axes[i], cell), x, is_linear, orders >> 2 * i & 3);
            first += cell * steps[i];
        }
        kdk_number sum = 0;
        for (uint32_t corner = 0; corner < 1U << bits * axes; corner++) {
            kdk_number weight = 1;
            size_t offset = 0;
            for (uint32_t i = 0, rest = corner; i < axes; i++, rest >>= bits) {
                weight *= weights[i][rest % (1U << bits)];
                offset += rest % (1U << bits) * steps[i];
            }
            sum += weight * first[offset];
        }
        result[lane] = KDK_C(sum);
    }
    for (uint32_t i = 0; i < axes; i++) {
        if (orders >> 2 * i & 3) result = kdk_select(kdk_beyond(&lookup->axes[i], at[i]), 0, result);
        result = kdk_select(kdk_is_nan(at[i]), at[i], result);
    }
    return result;
}
