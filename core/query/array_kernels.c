/* Kicks and drifts on the caller's own arrays. */
#include "core/engine/variant.h"

typedef struct {
    size_t width, count;
    void *x, *v;
    const void *a, *dt;
    size_t dt_count;
} arrays;

static bool overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes)
{
    return (uintptr_t)a < (uintptr_t)b + b_bytes && (uintptr_t)b < (uintptr_t)a + a_bytes;
}

static bool is_aliased(const arrays *call, const void *written)
{
    size_t bytes = call->count * call->width;
    return overlap(written, bytes, call->a, bytes) ||
           overlap(written, bytes, call->dt, call->dt_count * call->width);
}

static kdk_status check_arrays(const arrays *call, bool drifts)
{
    if ((drifts && !call->x) || !call->v || !call->a || !call->dt)
        return FAIL(KDK_ERROR_ARGUMENT, "a kernel's arrays must not be NULL");
    if (call->count > PTRDIFF_MAX / call->width)
        return FAIL(KDK_ERROR_ARGUMENT, "no array has %zu elements", call->count);
    if (call->dt_count != 1 && call->dt_count != call->count)
        return FAIL(KDK_ERROR_ARGUMENT, "dt_count is %zu; it must be 1 or the count, %zu", call->dt_count,
                    call->count);
    size_t bytes = call->count * call->width;
    if (is_aliased(call, call->v) ||
        (drifts && (is_aliased(call, call->x) || overlap(call->x, bytes, call->v, bytes))))
        return FAIL(KDK_ERROR_ARGUMENT, "x and v must not overlap each other, a or dt");
    for (size_t i = 0; i < call->dt_count; i++) {
        const double dt = value_at(call->dt, i, call->width);
        if (!isfinite(dt)) return FAIL(KDK_ERROR_ARGUMENT, "dt[%zu] is %g; it must be finite", i, dt);
    }
    return KDK_OK;
}

static kdk_status step(arrays call, double kick_fraction, bool drifts)
{
    if (call.count == 0) return KDK_OK;
    USE_DEFAULT_FLOAT_MODE;
    TRY(check_arrays(&call, drifts));

    const row_kernels *wide = kdki_variant(kdki_widest_backend(), call.width)->kernels;
    kdk_operand dt = {call.dt, call.dt_count > 1};
    size_t whole = call.count - call.count % wide->lanes;
    wide->step_arrays(0, whole, call.x, call.v, call.a, dt, kick_fraction);
    kdki_variant(kdki_backend_at(0), call.width)
        ->kernels->step_arrays(whole, call.count, call.x, call.v, call.a, dt, kick_fraction);
    return KDK_OK;
}

kdk_status kdk_symplectic_euler(size_t count, float *x, float *v, const float *a, const float *dt,
                                size_t dt_count)
{
    return step((arrays){sizeof *v, count, x, v, a, dt, dt_count}, 1, true);
}

kdk_status kdk_kick_drift(size_t count, float *x, float *v, const float *a, const float *dt, size_t dt_count)
{
    return step((arrays){sizeof *v, count, x, v, a, dt, dt_count}, 0.5, true);
}

kdk_status kdk_kick(size_t count, float *v, const float *a, const float *dt, size_t dt_count)
{
    return step((arrays){sizeof *v, count, NULL, v, a, dt, dt_count}, 0.5, false);
}

kdk_status kdk_symplectic_euler_f64(size_t count, double *x, double *v, const double *a, const double *dt,
                                    size_t dt_count)
{
    return step((arrays){sizeof *v, count, x, v, a, dt, dt_count}, 1, true);
}

kdk_status kdk_kick_drift_f64(size_t count, double *x, double *v, const double *a, const double *dt,
                              size_t dt_count)
{
    return step((arrays){sizeof *v, count, x, v, a, dt, dt_count}, 0.5, true);
}

kdk_status kdk_kick_f64(size_t count, double *v, const double *a, const double *dt, size_t dt_count)
{
    return step((arrays){sizeof *v, count, NULL, v, a, dt, dt_count}, 0.5, false);
}
