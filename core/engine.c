/* Runs a method's table on a tile. */
#include "tile.h"

static void accumulate(const tile *tile, void *const *sum, void *const *low, void *const *rate,
                       kdk_operand coefficient, uint32_t times)
{
    for (int axis = 0; axis < tile->system->dimension; axis++)
        tile->plan->lanes->accumulate(tile->count, sum[axis], low[axis], rate[axis], coefficient, times);
}

static kdk_operand drift_coefficient(const tile *tile, int drift)
{
    return tile->coefficients[tile->plan->scheme.kicks.count + drift];
}

/* ---- Splitting methods ---- */

static void take_drift(tile *tile, double step, int drift, uint32_t times)
{
    kdki_set_stage_time(tile, step, tile->plan->scheme.drifts.time[drift]);
    accumulate(tile, tile->x, tile->x_low, kdki_velocity_rate(tile, tile->v), drift_coefficient(tile, drift),
               times);
    tile->a_is_current = false;
}

/* Where steps meet, the kicks or drifts on both sides share one pass, but stay two additions. */
typedef struct {
    int kick;
    uint32_t kicks;
    int drift;
    uint32_t drifts;
    bool drift_opens_next_step;
    int64_t repeats;
} stage;

/* How many of the like steps that follow this one can share its call. Prefetching needs separate calls. */
static int64_t repeats_among(const tile *tile, int64_t following)
{
    return tile->plan->repeats && following > 0 && !is_prefetching(tile) ? following : 0;
}

static void take_stage(tile *tile, double step, stage stage)
{
    const plan *plan = tile->plan;
    kdk_operand kick = tile->coefficients[stage.kick];
    kdki_set_stage_time(tile, step, plan->scheme.kicks.time[stage.kick]);

    /* A watched tile goes step by step, and keeps each step's last evaluation for the next. */
    bool keeps_a = stage.drifts == 0 && plan->watches && !plan->has_walls;
    if (plan->fuses && !tile->a_is_current && !keeps_a && !holds_sources(tile)) {
        kdki_fused_stage(tile, &(kdk_stage){kick, drift_coefficient(tile, stage.drift), stage.kicks,
                                            stage.drifts, (uint64_t)stage.repeats});
        return;
    }
    if (!tile->a_is_current) kdki_sum_forces(tile, tile->x, tile->v);
    if (plan->has_fields)
        plan->lanes->add_magnetic(tile->count, tile->system->dimension, tile->a, tile->v, tile->magnetic,
                                  kick);
    accumulate(tile, tile->v, tile->v_low, tile->a, kick, stage.kicks);
    tile->a_is_current = keeps_a;
    if (stage.drifts) take_drift(tile, step + stage.drift_opens_next_step, stage.drift, stage.drifts);
}

static void kick_first(tile *tile, int64_t first, int64_t end)
{
    const int drifts = tile->plan->scheme.drifts.count;
    const bool ends_with_kick = tile->plan->scheme.kicks.count > drifts;
    for (int64_t step = first, repeats; step < end; step += 1 + repeats) {
        repeats = step > first ? repeats_among(tile, end - step - 1) : 0;
        for (int i = 0; i < drifts; i++)
            take_stage(tile, (double)step,
                       (stage){i, 1 + (ends_with_kick && i == 0 && step > first), i, 1, false, repeats});
    }
    if (ends_with_kick) take_stage(tile, (double)(end - 1), (stage){drifts, 1, 0, 0, false, 0});
}

static void drift_first(tile *tile, int64_t first, int64_t end)
{
    const int last = tile->plan->scheme.kicks.count - 1;
    const bool ends_with_drift = tile->plan->scheme.drifts.count > last + 1;
    take_drift(tile, (double)first, 0, 1);
    for (int64_t step = first, repeats; step < end; step += 1 + repeats) {
        repeats = repeats_among(tile, end - step - 2);
        for (int i = 0; i < last; i++) take_stage(tile, (double)step, (stage){i, 1, i + 1, 1, false, 0});
        take_stage(tile, (double)step,
                   (stage){last, 1, 0, ends_with_drift + (step + 1 < end), true, repeats});
    }
}

/* ---- Runge–Kutta methods ---- */

/* One half of the state, x or v, as these methods see it. */
typedef struct {
    void *const *value, *const *low, *const *trial, *const *sum;
} variable;

static void take_slope(tile *tile, variable y, void *const *slope, int stage)
{
    static const float one_float32 = 1;
    static const double one_float64 = 1;
    const lane_kernels *lanes = tile->plan->lanes;
    const bool is_last = stage == tile->plan->scheme.kicks.count - 1;
    if (is_last && stage == 0) {
        accumulate(tile, y.value, y.low, slope, tile->coefficients[0], 1);
        return;
    }
    for (int axis = 0; axis < tile->system->dimension; axis++) {
        lanes->combine(tile->count, y.sum[axis], stage ? y.sum[axis] : NULL, slope[axis],
                       tile->coefficients[stage]);
        if (!is_last)
            lanes->combine(tile->count, y.trial[axis], y.value[axis], slope[axis],
                           drift_coefficient(tile, stage));
    }
    const void *one = tile->system->width == sizeof(float) ? (const void *)&one_float32 : &one_float64;
    if (is_last) accumulate(tile, y.value, y.low, y.sum, (kdk_operand){one, false}, 1);
}

static void runge_kutta(tile *tile, int64_t first, int64_t end)
{
    const sequence *stages = &tile->plan->scheme.kicks;
    const variable x = {tile->x, tile->x_low, tile->trial_x, tile->sum_x},
                   v = {tile->v, tile->v_low, tile->trial_v, tile->sum_v};
    for (int64_t step = first; step < end; step++) {
        for (int stage = 0; stage < stages->count; stage++) {
            void *const *at_v = stage ? v.trial : v.value;
            kdki_set_stage_time(tile, (double)step, stages->time[stage]);
            kdki_accelerate(tile, stage ? x.trial : x.value, at_v);
            /* x goes first, because its slope is the v that is about to be replaced. */
            take_slope(tile, x, tile->plan->first_order ? tile->a : kdki_velocity_rate(tile, at_v), stage);
            if (!tile->plan->first_order) take_slope(tile, v, tile->a, stage);
        }
    }
}

void kdki_take_steps(tile *tile, int64_t first, int64_t count)
{
    tile->body_steps += (double)tile->count * (double)count;
    switch (tile->plan->scheme.method->form) {
    case KICK_FIRST:
    case COMPOSITION: kick_first(tile, first, first + count); break;
    case DRIFT_FIRST: drift_first(tile, first, first + count); break;
    case RUNGE_KUTTA: runge_kutta(tile, first, first + count); break;
    }
}
