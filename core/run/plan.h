/* What stepping needs, worked out and allocated once, so that a step can neither fail nor waste time.
 * kdk_system_prepare makes a new plan whenever the system has been revised. */
#ifndef KICKDRIFT_RUN_PLAN_H
#define KICKDRIFT_RUN_PLAN_H

#include "core/executors/executor.h"

typedef struct plan {
    uint64_t revision;
    engine engine;
    const executor *executor;
    void *executors_own;
    double stretch_steps;  /* the present length of a stretch */
    size_t stretch_bodies; /* that it was chosen for */
} plan;

/* The first stretch is short whatever the forces cost; its time then sets the length of the next. */
static inline void shorten_stretch(plan *plan, size_t bodies)
{
    plan->stretch_steps = fmin(ceil(1e6 / cost_of_step(&plan->engine, bodies)), plan->engine.laws.most_steps);
    if (plan->engine.offload)
        plan->stretch_steps = fmin(plan->stretch_steps, 256); /* one of its threads is slow */
    plan->stretch_bodies = bodies;
}

/* What a sample keeps in order to move on cheaply. */
typedef struct sampler {
    void (*release)(struct sampler *sampler);
} sampler;

#endif
