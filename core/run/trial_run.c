#include "trial_run.h"

#include "core/executors/job_kernel.h"
#include "core/state/forces.h"
#include "core/state/select.h"
#include "core/steppers/controller.h"

enum { TRIAL_RUN_BODIES = 64 };

kdk_status kdki_select_for_trial(kdk_system **few, const kdk_system *system, bool on_device)
{
    const term *pair = kdki_term_of_kind(&system->terms, KDK_LAW_PAIR);
    size_t bodies[TRIAL_RUN_BODIES + MOST_SOURCES], count = 0, others = 0;
    for (size_t body = 0;
         body < system->count && count < COUNT_OF(bodies) && (pair || others < TRIAL_RUN_BODIES); body++)
        if (is_source(system, pair, body) || others++ < TRIAL_RUN_BODIES) bodies[count++] = body;
    const kdk_status status = kdki_select_whole(few, system, bodies, count);
    if (status) return status;
    settings *own = &(*few)->settings;
    (*few)->tally.body_steps = 0;
    if (!on_device) own->device = NULL;
    if (!own->adapts) return KDK_OK;
    own->most_steps = TRIAL_RUN_STEPS;
    kdki_blank_array(kdki_find_array(&(*few)->arrays, kdki_step_counts.name), 0, count);
    return KDK_OK;
}
