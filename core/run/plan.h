/* What stepping needs, worked out and allocated once, so that a step can neither fail nor waste time.
 * kdk_system_prepare makes a new plan whenever the system has been revised. */
#pragma once

#include "core/executors/executor.h"
#include "core/run/ephemeris_writer.h"

typedef struct plan {
    uint64_t revision;
    engine engine;
    executor *executor;
    engine sources_engine; /* with adaptive steps, only the ephemeris's writer stops and turns them */
    worker *sources;       /* NULL if there are none */
    ephemeris_writer ephemeris_writer; /* has a worker if something reads an adaptive run's ephemeris */
    double stretch_steps;              /* the present length of a stretch */
    size_t stretch_bodies;             /* that it was chosen for */
} plan;

/* Takes the sources as far as the queue says, on the calling thread. Gives false if the time ran out. */
bool kdki_step_sources(const plan *plan, const work_queue *queue);

/* Call when a source has stopped, merged or jumped. */
void kdki_note_changed_sources(kdk_system *system);
/* In the middle of a run: makes a new plan if that has happened, and leaves its executor open. */
kdk_status kdki_renew_plan(kdk_system *system);

/* The first stretch is short whatever the forces cost; its time then sets the length of the next. */
static inline void shorten_stretch(plan *plan, size_t bodies)
{
    plan->stretch_steps = fmin(ceil(1e6 / cost_of_step(&plan->engine, bodies)), plan->engine.laws.most_steps);
    plan->stretch_bodies = bodies;
}
