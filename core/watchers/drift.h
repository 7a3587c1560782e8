/* The worst relative change of an integral of each body's motion. A negative value has not been started. */
#pragma once

#include "core/base/lane_source.h"
#include "core/tile/evaluate.h"
#include "core/tile/interval_lanes.h"

/* An integral counts as zero if its terms are this much larger. */
#define CANCELLATION 1024

enum { DRIFT, START, DRIFT_ARRAYS };

typedef struct {
    void *const *worst, *const *start;
    void *potential;
} drift;

__attribute__((unused)) static double show_drift(const kdk_system *system, size_t body, double stored)
{
    (void)system, (void)body;
    return stored < 0 ? 0 : stored;
}

KDK_INLINE void lay_out_drift(drift *self, tile *tile, const array_spec tracks[DRIFT_ARRAYS])
{
    self->worst = kdki_carried(tile, tracks[DRIFT].name);
    self->start = kdki_carried(tile, tracks[START].name);
    kdki_take_rows(tile, &self->potential, 1);
}

/* With strengths as masses. The drift of an isolated system would only hide its error. */
KDK_INLINE void add_kinetic_energy_of_members(const tile *tile)
{
    const int members = members_in(tile->system), axes = member_axes(tile->system);
    for (int axis = 0; axis < axes; axis++)
        FOR_LANES(i, tile->count) {
            kdk_real mean = kdk_splat(0), total = mean, twice = mean;
            for (int m = 0; tile->system->joined.is_isolated && m < members; m++) {
                mean += kdk_load(strength_of_member(tile, m), i) * kdk_load(tile->v[m * axes + axis], i);
                total += kdk_load(strength_of_member(tile, m), i);
            }
            mean = kdk_select(total != 0, mean / total, kdk_splat(0));
            for (int m = 0; m < members; m++) {
                const kdk_real v = kdk_load(tile->v[m * axes + axis], i) - mean;
                twice += kdk_load(strength_of_member(tile, m), i) * v * v;
            }
            kdk_store(tile->energy, i, kdk_load(tile->energy, i) + 0.5 * twice);
        }
}

/* Fills tile->energy. */
KDK_INLINE void find_energy(const drift *self, tile *tile)
{
    kdki_sum_potentials(tile);
    FOR_LANES(i, tile->count) kdk_store(self->potential, i, kdk_load(tile->energy, i));
    if (members_in(tile->system))
        add_kinetic_energy_of_members(tile);
    else
        kdki_add_kinetic_energy(tile);
}

/* What cancels in the energy. At a turning point both terms can vanish, and the work of a over x and over one
 * step stands in for them. */
KDK_INLINE kdk_real size_of_terms(const interval *step, int dimension, size_t i, kdk_real total,
                                  kdk_real potential)
{
    const kdk_real dt = kdk_operand_lanes(step->dt, i, true);
    kdk_real work = kdk_splat(0);
    for (int axis = 0; axis < dimension; axis++) {
        kdk_real kick = kdk_abs(kdk_load(step->end.v[axis], i) - kdk_load(step->start.v[axis], i));
        work += kick * (kdk_abs(kdk_load(step->end.x[axis], i)) + kick * kdk_abs(dt));
    }
    if (step->jumped) work = kdk_select(kdk_load(step->jumped, i) != 0, kdk_splat(0), work);
    return 2 * kdk_min(kdk_abs(total - potential), kdk_abs(potential)) + work / kdk_abs(dt);
}

/* Takes the integral's present value, in the lanes where that `counts`. */
KDK_INLINE void keep_drift(const drift *self, const tile *tile, const interval *step, size_t i, kdk_real now,
                           kdk_mask counts)
{
    kdk_real worst = kdk_load(*self->worst, i);
    kdk_mask is_new = worst < 0;
    if (members_in(tile->system)) is_new |= kdk_is_nan(kdk_load(*self->start, i)); /* they have merged */
    const kdk_real start = kdk_select(is_new, canonical_lanes(now), kdk_load(*self->start, i));
    const kdk_real change = kdk_abs(now - start);
    kdk_real relative = change / kdk_abs(start);
    worst = kdk_max(worst, kdk_splat(0));
    const kdk_mask worse = counts & (relative > worst) & (kdk_operand_lanes(step->dt, i, true) != 0);
    IF_ANY(worse)
    {
        const kdk_real terms = size_of_terms(step, members_in(tile->system) ? 0 : tile->system->dimension, i,
                                             now, kdk_load(self->potential, i));
        relative = kdk_select(CANCELLATION * kdk_abs(start) < terms, change / terms, relative);
        worst = kdk_select(worse & (relative > worst), relative, worst);
    }
    kdk_store(*self->start, i, start);
    kdk_store(*self->worst, i, worst);
}
