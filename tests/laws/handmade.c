/* A plugin written straight against the ABI, whose fused kernel merges two kicks into one and so rounds
 * differently. -DVERSION and -DSIZE damage its descriptor. */
#include <kickdrift/plugin.h>

#ifndef VERSION
#define VERSION KDK_ABI_VERSION
#endif
#ifndef SIZE
#define SIZE sizeof(kdk_plugin)
#endif

#define KERNELS(type)                                                                                        \
    static void evaluate_##type(const kdk_tile *tile)                                                        \
    {                                                                                                        \
        __typeof__(type) *x = tile->x[0], *a = tile->out[0];                                                 \
        for (size_t i = 0; i < tile->count; i++) a[i] = tile->add ? a[i] - x[i] : -x[i];                     \
    }                                                                                                        \
    static void fused_##type(const kdk_tile *tile, const kdk_stage *stage)                                   \
    {                                                                                                        \
        __typeof__(type) *x = tile->x[0], *v = tile->v[0], *a = tile->out[0];                                \
        for (uint64_t lap = 0; lap <= stage->repeats; lap++)                                                 \
            for (size_t i = 0; i < tile->count; i++) {                                                       \
                v[i] += (tile->add ? a[i] - x[i] : -x[i]) *                                                  \
                        (*(const type *)stage->kick.values * (type)stage->kicks);                            \
                x[i] += v[i] * (*(const type *)stage->drift.values * (type)stage->drifts);                   \
            }                                                                                                \
    }                                                                                                        \
    static const kdk_kernels kernels_##type = {KDK_SCALAR, sizeof(type), evaluate_##type, NULL, fused_##type}

KERNELS(float);
KERNELS(double);

static const kdk_kernels *const kernels[] = {&kernels_float, &kernels_double};

const kdk_plugin kdk_plugin_descriptor = {
    .abi_version = VERSION,
    .size = SIZE,
    .name = "handmade",
    .description = "For tests",
    .formula = "a = -x",
    .flags = KDK_PER_AXIS,
    .min_dimension = 1,
    .max_dimension = KDK_MAX_DIMENSION,
    .kernels_count = 2,
    .kernels_size = sizeof(kdk_kernels),
    .kernels = kernels,
    .units = KDK_NO_DIMENSIONS,
};
