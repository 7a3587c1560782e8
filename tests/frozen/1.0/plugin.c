/* a = ramp·t − stiffness·x − v/4, written against the bare ABI so that it reads a tile's members where
 * release 1.0 put them. */
#include "kickdrift/plugin.h"

static double read(const void *array, size_t i, size_t width)
{
    return width == sizeof(float) ? ((const float *)array)[i] : ((const double *)array)[i];
}

static void write(void *array, size_t i, size_t width, double value)
{
    if (width == sizeof(float))
        ((float *)array)[i] = (float)value;
    else
        ((double *)array)[i] = value;
}

static double operand(kdk_operand given, size_t i, size_t width)
{
    return read(given.values, given.per_body ? i : 0, width);
}

static double total(const kdk_tile *tile, size_t i, size_t width)
{
    double a = operand(tile->exact_parameters[0], i, 8) * operand(tile->time, i, 8) -
               operand(tile->parameters[1], i, width) * read(tile->x[0], i, width) -
               read(tile->v[0], i, width) / 4;
    return tile->add ? read(tile->out[0], i, width) + a : a;
}

static void evaluate(const kdk_tile *tile, size_t width)
{
    for (size_t i = 0; i < tile->count; i++) write(tile->out[0], i, width, total(tile, i, width));
}

static void evaluate32(const kdk_tile *tile)
{
    evaluate(tile, 4);
}

static void evaluate64(const kdk_tile *tile)
{
    evaluate(tile, 8);
}

static void fused64(const kdk_tile *tile, const kdk_stage *stage)
{
    double *x = tile->x[0], *v = tile->v[0];
    for (size_t i = 0; i < tile->count; i++) {
        double a = total(tile, i, 8);
        for (uint32_t k = 0; k < stage->kicks; k++) v[i] += a * operand(stage->kick, i, 8);
        for (uint32_t k = 0; k < stage->drifts; k++) x[i] += v[i] * operand(stage->drift, i, 8);
    }
}

static const kdk_parameter parameters[] = {{"ramp", "L/T^3", "growth of the push", 0, -100, 100, 0},
                                           {"stiffness", "1/T^2", "of the spring", 1, 0, 100, 0}};
static const kdk_kernels float32 = {KDK_SCALAR, 4, evaluate32, NULL, NULL};
static const kdk_kernels float64 = {KDK_SCALAR, 8, evaluate64, NULL, fused64};
static const kdk_kernels *const kernels[] = {&float32, &float64};

const kdk_plugin kdk_plugin_descriptor = {
    .abi_version = KDK_ABI_VERSION,
    .size = sizeof(kdk_plugin),
    .name = "frozen",
    .description = "A plugin of release 1.0",
    .formula = "a = ramp t - stiffness x - v/4",
    .kind = KDK_LAW_ACCELERATION,
    .flags = KDK_PER_AXIS | KDK_READS_TIME | KDK_READS_VELOCITY,
    .min_dimension = 1,
    .max_dimension = KDK_MAX_DIMENSION,
    .parameter_count = 2,
    .parameter_size = sizeof(kdk_parameter),
    .parameters = parameters,
    .kernels_count = 2,
    .kernels_size = sizeof(kdk_kernels),
    .kernels = kernels,
};
