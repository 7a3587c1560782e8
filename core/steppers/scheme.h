/* A fixed-step method written out, and its coefficients for a tile's dt. */
#pragma once

#include "core/steppers/fixed_step.h"

enum { MAX_COEFFICIENTS = 2 * MAX_STAGES + 1 };

/* Each kick's or drift's weight, and its time, as fractions of a step. */
typedef struct {
    int count;
    double weight[MAX_STAGES], time[MAX_STAGES];
} sequence;

typedef struct {
    fixed_step step;
    const method *method;
    sequence kicks, drifts;
    kdk_operand coefficients[MAX_COEFFICIENTS]; /* the kicks, then the drifts, then 1: each times dt */
    lane_value shared[MAX_COEFFICIENTS];
    double shared_dt; /* what those were computed for */
} scheme;

/* Gives it the method's kicks and drifts, and nothing of a tile's. */
void kdki_write_out(const method *method, scheme *out);
/* These serve a stepper whose own bytes start with a scheme. */
void kdki_lay_out_scheme(tile *tile, scheme *scheme, const method *method, unsigned needs);
void kdki_load_scheme(tile *tile, void *own);

/* Once or twice sum += rate·coefficient on every axis, compensated where there are low parts. */
static inline void accumulate(const tile *tile, void *const *sum, void *const *low, void *const *rate,
                              kdk_operand coefficient, uint32_t times)
{
    for (int axis = 0; axis < tile->system->dimension; axis++)
        tile->laws->kernels->accumulate(tile->count, sum[axis], low[axis], rate[axis], coefficient, times);
}

/* Call once a step, while the tile has the accelerations of the same stage. */
static inline void add_roughness(const tile *tile)
{
    if (!tile->roughness || tile->view.is_private) return;
    const int axes = member_axes(tile->system);
    void *const *rows = tile->roughness;
    for (int first = 0; first < tile->system->dimension; first += axes, rows += LAST_A + axes)
        tile->laws->kernels->add_roughness(tile->count, axes, rows, tile->a + first);
}

static inline kdk_operand drift_coefficient(const scheme *scheme, int drift)
{
    return scheme->coefficients[scheme->kicks.count + drift];
}
