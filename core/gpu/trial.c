#include "trial.h"

#include "core/base/mix.h"
#include "core/base/values.h"
#include "core/gpu/launcher.h"

enum { CASES = 1024, OPERANDS = 3, OPERATIONS = 5, ROWS = OPERANDS + OPERATIONS };

static const char *const names[OPERATIONS] = {"division", "square root", "product and sum",
                                              "fused multiply-add", "rounding to float32"};

static const char source[] =
    "#define APPLY(T, rows) { T a = rows[i], b = rows[pitch + i], c = rows[2 * pitch + i]; \\\n"
    "    rows[3 * pitch + i] = a / b; rows[4 * pitch + i] = sqrt(a); rows[5 * pitch + i] = a * b - c; \\\n"
    "    rows[6 * pitch + i] = fma(a, b, -c); rows[7 * pitch + i] = (f32)wides[i]; }\n"
    "KERNEL { BODY; APPLY(f32, lanes) APPLY(f64, wides) }\n";

/* Every other case has subnormal operands and results. */
static void pose(void *rows, size_t width)
{
    const int least = width == sizeof(float) ? -130 : -1026;
    for (size_t i = 0; i < (size_t)OPERANDS * CASES; i++) {
        const double value = 1 + 0x1p-52 * (double)(mix(i) >> 12);
        put_value(rows, i, width, i % 2 && i / CASES != 1 ? ldexp(value, i % 4 == 1 ? -130 : least) : value);
    }
}

#define ANSWERS(T, rows, root, fused)                                                                        \
    (T[OPERATIONS])                                                                                          \
    {                                                                                                        \
        (rows)[0][i] / (rows)[1][i], root((rows)[0][i]), (rows)[0][i] * (rows)[1][i] - (rows)[2][i],         \
            fused((rows)[0][i], (rows)[1][i], -(rows)[2][i]), (float)wides[0][i]                             \
    }

static kdk_status check_results(float lanes[ROWS][CASES], double wides[ROWS][CASES])
{
    for (size_t i = 0; i < CASES; i++)
        for (int k = 0; k < OPERATIONS; k++) {
            const bool narrow_is_wrong = lanes[OPERANDS + k][i] != ANSWERS(float, lanes, sqrtf, fmaf)[k];
            if (narrow_is_wrong || wides[OPERANDS + k][i] != ANSWERS(double, wides, sqrt, fma)[k])
                return FAIL(KDK_ERROR_BACKEND, "its %s %s%s is not the CPU's",
                            narrow_is_wrong ? "float32" : "float64", names[k],
                            i % 2 ? " of subnormal numbers" : "");
        }
    return KDK_OK;
}

kdk_status kdki_try_arithmetic(gpu_device *device)
{
    static float lanes[ROWS][CASES];
    static double wides[ROWS][CASES];
    pose(lanes, sizeof **lanes);
    pose(wides, sizeof **wides);
    launcher *trial = NULL;
    kdk_status status = kdki_launcher_create(&trial, device, source);
    if (!status)
        status = kdki_reserve_buffers(
            trial, (size_t[BUFFERS]){[LANE_ROWS] = sizeof lanes, [WIDE_ROWS] = sizeof wides});
    if (!status) status = kdki_write_buffer(trial, LANE_ROWS, 0, sizeof lanes, lanes);
    if (!status) status = kdki_write_buffer(trial, WIDE_ROWS, 0, sizeof wides, wides);
    if (!status) status = kdki_launch(trial, CASES, CASES);
    if (!status) status = kdki_read_buffer(trial, LANE_ROWS, 0, sizeof lanes, lanes);
    if (!status) status = kdki_read_buffer(trial, WIDE_ROWS, 0, sizeof wides, wides);
    kdki_launcher_destroy(trial);
    return status ? status : check_results(lanes, wides);
}
