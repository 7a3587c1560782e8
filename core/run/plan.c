#include "plan.h"

#include "core/executors/gpu.h"
#include "core/executors/threads.h"
#include "core/run/compatibility.h"
#include "core/run/roaming_threads.h"
#include "core/state/ends.h"
#include "core/state/forces.h"
#include "core/state/timing.h"
#include "core/tile/encounters.h"

#include <stdlib.h>

static void discard_plan(kdk_system *system)
{
    plan *plan = system->plan;
    if (!plan) return;
    plan->executor->finish(plan->executors_own);
    kdki_offload_destroy(plan->engine.offload);
    kdki_free_laws(&plan->engine.laws);
    free(plan);
    system->plan = NULL;
}

void kdk_system_destroy(kdk_system *system)
{
    if (!system) return;
    if (system->sampler) system->sampler->release(system->sampler);
    discard_plan(system);
    kdki_free_system(system);
}

static kdk_status bind_laws(engine *engine, const kdk_system *system)
{
    law_set *laws = &engine->laws;
    trail_use use = engine->stepper->trail;
    use.in_step = engine->method->info.evaluations;
    kdk_status status = kdki_bind_laws(laws, system, variant_of(system)->kernels, use);
    if (status) return status;
    if (system->settings.adapts)
        return laws->sources.count < system->count || engine->watchers.count ? kdki_keep_ephemeris(laws)
                                                                             : KDK_OK;
    if (!kdki_find_planets(&laws->sources, system, family_of(engine->method) == WISDOM_HOLMAN))
        return FAIL_MEMORY();
    return engine->watchers.traits & RETAKES_STEPS ? kdki_keep_ephemeris(laws) : KDK_OK;
}

static kdk_status fill_plan(plan *plan, kdk_system *system)
{
    engine *engine = &plan->engine;
    plan->revision = system->revision;
    plan->executor = system->settings.adapts ? &kdki_roaming_threads : &kdki_threads;
    engine->method = kdki_method_of(system);
    engine->stepper = variant_of(system)->steppers[family_of(engine->method)];
    engine->watchers = kdki_watchers_of(system);
    const int evaluations = engine->method->info.evaluations;
    kdk_status status = bind_laws(engine, system);
    if (!status && system->settings.device) status = kdki_offload_create(engine, system);
    if (status) return status;
    engine->cost_of_body =
        evaluations * (double)larger(engine->laws.term_count + engine->laws.sources.count, 1);
    shorten_stretch(plan, system->count);
    return (plan->executors_own = plan->executor->start(system, engine)) ? KDK_OK : FAIL_MEMORY();
}

static kdk_status make_plan(kdk_system *system)
{
    discard_plan(system);
    kdki_merge_clocks(system);
    kdk_status status = kdki_check_stepping(system);
    if (!status && may_have_ends(system)) status = kdki_need_own_array(system, CLOCKS);
    if (status) return status;
    if (!(system->plan = calloc(1, sizeof(plan)))) return FAIL_MEMORY();
    if ((status = fill_plan(system->plan, system)))
        discard_plan(system);
    else
        kdki_warn_of_settings(system);
    return status;
}

kdk_status kdk_system_prepare(kdk_system *system)
{
    if (!system) return FAIL_NULL("system");
    const bool is_planned = system->plan && system->plan->revision == system->revision;
    if (is_planned && !system->unchecked[1]) return KDK_OK;
    USE_DEFAULT_FLOAT_MODE;
    kdk_status status = is_planned ? kdki_check_arguments_of(system, system->unchecked[0],
                                                             smaller(system->unchecked[1], system->count))
                                   : make_plan(system);
    if (!status) system->unchecked[0] = system->unchecked[1] = 0;
    return status;
}
