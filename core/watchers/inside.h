/* What a function of the state does between the ends of a step. */
#ifndef KICKDRIFT_WATCHERS_INSIDE_H
#define KICKDRIFT_WATCHERS_INSIDE_H

#include "core/base/lane_source.h"
#include "core/tile/interval.h"

/* A function of the state at both ends, with its slopes per whole step. */
typedef struct {
    kdk_real f0, slope0, f1, slope1;
} course;

KDK_INLINE course radius2_course(const interval *step, int dimension, size_t i)
{
    const step_end *start = &step->start, *end = &step->end;
    kdk_real dt = kdk_operand_lanes(step->dt, i, true);
    return (course){
        dot_rows(start->x, start->x, dimension, i), 2 * dot_rows(start->x, start->rate, dimension, i) * dt,
        dot_rows(end->x, end->x, dimension, i), 2 * dot_rows(end->x, end->rate, dimension, i) * dt};
}

KDK_INLINE course axis_course(const interval *step, int axis, size_t i)
{
    kdk_real dt = kdk_operand_lanes(step->dt, i, true);
    return (course){kdk_load(step->start.x[axis], i), kdk_load(step->start.rate[axis], i) * dt,
                    kdk_load(step->end.x[axis], i), kdk_load(step->end.rate[axis], i) * dt};
}

/* The value where it turned within the step, or f1 if it did not. The turn is put where its slope, taken as
 * linear, is zero, and the value read off the cubic through both ends' values and slopes. */
KDK_INLINE kdk_real turning_value(course c)
{
    kdk_mask turned = (c.slope0 < 0) ^ (c.slope1 < 0);
    if (!kdk_any(turned)) return c.f1;
    kdk_real s = c.slope0 / (c.slope0 - c.slope1), rise = c.f1 - c.f0,
             cubic = (c.slope0 + c.slope1) - 2 * rise;
    return kdk_select(turned, c.f0 + s * (c.slope0 + s * ((rise - c.slope0 - cubic) + s * cubic)), c.f1);
}

#endif
