/* A host's own function as a force: kernels that hand it the tile in blocks of doubles. */
#include "core/base/memory.h"
#include "core/base/values.h"
#include "core/law/force.h"
#include "simd/float_mode.h"

enum { BLOCK_VALUES = 1024 };

static void evaluate(const kdk_tile *tile, size_t width)
{
    USE_DEFAULT_FLOAT_MODE; /* undoes whatever the host's code does to the mode */
    const kdk_force *force = tile->context;
    const bool reads_t = force->plugin.flags & KDK_READS_TIME,
               reads_v = force->plugin.flags & KDK_READS_VELOCITY;
    const size_t axes = tile->dimension, block = BLOCK_VALUES / axes;
    double t[BLOCK_VALUES], x[BLOCK_VALUES], v[BLOCK_VALUES], a[BLOCK_VALUES], *a_axes[KDK_MAX_DIMENSION];
    const double *x_axes[KDK_MAX_DIMENSION], *v_axes[KDK_MAX_DIMENSION];

    for (size_t first = 0; first < tile->count; first += block) {
        size_t count = smaller(block, tile->count - first);
        for (size_t i = 0; reads_t && i < count; i++)
            t[i] = value_at(tile->time.values, tile->time.per_body ? first + i : 0, sizeof(double));
        for (size_t axis = 0; axis < axes; axis++) {
            x_axes[axis] = x + axis * block;
            v_axes[axis] = v + axis * block;
            a_axes[axis] = a + axis * block;
            for (size_t i = 0; i < count; i++) {
                x[axis * block + i] = value_at(tile->x[axis], first + i, width);
                v[axis * block + i] = value_at(tile->v[axis], first + i, width);
                a[axis * block + i] = 0;
            }
        }
        force->callback(force->callback_context, count, (int)axes, reads_t ? t : NULL, x_axes,
                        reads_v ? v_axes : NULL, a_axes);
        for (size_t axis = 0; axis < axes; axis++)
            for (size_t i = 0; i < count; i++)
                put_value(tile->out[axis], first + i, width,
                          a_axes[axis][i] + (tile->add ? value_at(tile->out[axis], first + i, width) : 0));
    }
}

static void evaluate_float32(const kdk_tile *tile)
{
    evaluate(tile, sizeof(float));
}

static void evaluate_float64(const kdk_tile *tile)
{
    evaluate(tile, sizeof(double));
}

kdk_status kdk_force_create(kdk_force **force, const char *name, unsigned flags, kdk_callback *callback,
                            void *context)
{
    if (!force || !name || !callback) return FAIL_NULL("force, name and callback");
    if (flags & ~(KDK_READS_TIME | KDK_READS_VELOCITY))
        return FAIL(KDK_ERROR_ARGUMENT, "a callback's flags are KDK_READS_TIME and KDK_READS_VELOCITY");
    const kdk_kernels float32 = {.backend = KDK_SCALAR, .width = sizeof(float), .evaluate = evaluate_float32};
    const kdk_kernels float64 = {
        .backend = KDK_SCALAR, .width = sizeof(double), .evaluate = evaluate_float64};
    const kdk_plugin descriptor = {
        .abi_version = KDK_ABI_VERSION,
        .size = sizeof descriptor,
        .name = name,
        .description = "A function of the host program",
        .formula = "",
        .flags = flags,
        .min_dimension = 1,
        .max_dimension = KDK_MAX_DIMENSION,
        .kernels_count = 2,
        .kernels_size = sizeof(kdk_kernels),
        .kernels = (const kdk_kernels *[]){&float32, &float64},
    };
    TRY(kdk_force_adopt(force, &descriptor));
    (*force)->callback = callback;
    (*force)->callback_context = context;
    return KDK_OK;
}
