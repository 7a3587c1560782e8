#include "plan.h"

#include "core/query/analysis.h"
#include "core/run/compatibility.h"
#include "core/run/method_choice.h"
#include "core/state/ends.h"
#include "core/state/merging.h"
#include "core/state/paths.h"
#include "core/state/radii.h"
#include "core/state/timing.h"
#include "core/steppers/mapping.h"
#include "core/tile/encounters.h"
#include "core/tile/equations.h"
#include "core/tile/tree_force.h"

#include <stdlib.h>

static void discard_plan(kdk_system *system)
{
    plan *plan = system->plan;
    if (!plan) return;
    if (plan->executor) plan->executor->destroy(plan->executor);
    kdki_worker_destroy(plan->sources);
    kdki_worker_destroy(plan->ephemeris_writer.worker);
    kdki_free_equations(plan->engine.laws.equations);
    kdki_free_laws(&plan->engine.laws);
    free(plan);
    system->plan = NULL;
}

static kdk_status choose_engine(engine *engine, const kdk_system *system)
{
    const variant *variant = variant_of(system);
    const method *method = engine->method = kdki_method_of(system);
    const bool adapts = method->info.adaptive;
    law_set *laws = &engine->laws;
    engine->stepper = variant->steppers[family_of(method)];
    engine->events = variant->events;
    engine->watchers = kdki_watchers_of(system, variant, false);
    engine->schedule = !adapts                                          ? &kdki_fixed_schedule
                       : paths_of(&system->terms) && !pair_term(system) ? &kdki_grid_schedule
                                                                        : &kdki_adaptive_schedule;
    engine->waiting_size = engine->schedule->own_size;
    stage_log_use use = engine->stepper->stage_log;
    use.in_step = adapts ? 0 : method->info.evaluations;
    TRY(kdki_bind_laws(laws, system, variant->kernels, use));
    if (adapts) TRY(kdki_watch_features(laws, system));
    if (family_of(method) == TAYLOR) TRY(kdki_bind_equations(laws, system, kdki_series_order(system)));
    const bool maps = family_of(method) == WISDOM_HOLMAN;
    TRY(kdki_bind_jacobians(
        laws, system,
        (jacobian_needs){.wants_probe = engine->watchers.needs & WANTS_TANGENT,
                         .keeps_field = family_of(method) == SPLITTING,
                         .left_out = maps ? kdki_term_named(&system->terms, "kepler") : NULL}));
    engine->cost_of_body =
        method->info.evaluations * (double)larger(laws->term_count + laws->sources.count, 1);
    if (!adapts && !kdki_find_planets(&laws->sources, system, maps)) return FAIL_MEMORY();
    const bool is_read = adapts ? laws->sources.count < system->count || engine->watchers.count
                                : engine->watchers.needs & HAS_EVENTS;
    if (laws->sources.is_tree && !system->settings.closest_count) return KDK_OK;
    return is_read ? kdki_keep_ephemeris(laws) : KDK_OK;
}

static kdk_status plan_joined(kdk_system *joined, executor **found)
{
    TRY(kdk_system_prepare(joined));
    *found = joined->plan->executor;
    return KDK_OK;
}

/* The engines that step it are those of its joined systems. Its own only says how long a stretch may be. */
static kdk_status plan_ensemble(plan *plan, kdk_system *system)
{
    engine *engine = &plan->engine;
    plan->revision = system->revision;
    engine->method = kdki_method_of(system);
    engine->laws.reads_time = kdk_system_reads_time(system);
    engine->laws.most_steps = MOST_STEPS_IN_STRETCH;
    engine->cost_of_body = engine->method->info.evaluations * (double)system->settings.most_members;
    shorten_stretch(plan, system->count);
    if (system->settings.stop_within > 0 || system->settings.radii) /* which a reference run has not yet */
        TRY(kdki_need_array(&system->arrays, &kdki_hits, 1));
    return kdki_ensemble_create(&plan->executor, system, plan_joined);
}

static kdk_status fill_plan(plan *plan, kdk_system *system)
{
    const engine *engine = &plan->engine;
    const source_set *sources = &engine->laws.sources;
    plan->revision = system->revision;
    TRY(choose_engine(&plan->engine, system));
    if (has_tree(system)) TRY(kdki_reserve_tree(&engine->laws, system));
    shorten_stretch(plan, system->count);
    plan->sources_engine = *engine;
    if (!engine->laws.steps_together) plan->sources_engine.watchers = kdki_part_of(&engine->watchers, false);
    if (sources->count &&
        !(plan->sources = kdki_worker_create(system, &plan->sources_engine, sources->count, true)))
        return FAIL_MEMORY();
    if (sources->ephemeris && !engine->laws.steps_together)
        TRY(kdki_start_ephemeris_writer(&plan->ephemeris_writer, system, engine));
    return (system->settings.device ? kdki_gpu_create : kdki_threads_create)(&plan->executor, system, engine);
}

bool kdki_step_sources(const plan *plan, const work_queue *queue)
{
    work_queue own = *queue;
    own.takes_sources = true;
    own.threads = 1;
    own.next = 0;
    own.first_unfinished = SIZE_MAX;
    kdki_work(plan->sources, &own);
    kdki_collect(plan->sources);
    return own.first_unfinished == SIZE_MAX;
}

static kdk_status make_plan(kdk_system *system)
{
    discard_plan(system);
    TRY(kdki_settle_method(system));
    kdki_merge_clocks(system);
    TRY(kdki_use_merging(system));
    TRY(kdki_check_stepping(system));
    TRY(kdki_check_analysis(system));
    if (may_have_ends(system)) TRY(kdki_need_own_array(system, CLOCKS));
    if (!(system->plan = calloc(1, sizeof(plan)))) return FAIL_MEMORY();
    system->free_plan = discard_plan;
    const kdk_status status = (is_ensemble(system) ? plan_ensemble : fill_plan)(system->plan, system);
    if (status)
        discard_plan(system);
    else
        kdki_warn_of_settings(system);
    return status;
}

kdk_status kdk_system_prepare(kdk_system *system)
{
    if (!system) return FAIL_NULL("system");
    kdki_identify_bodies(system);
    const bool is_planned = system->plan && system->plan->revision == system->revision;
    if (is_planned && !system->unchecked[1]) return KDK_OK;
    USE_DEFAULT_FLOAT_MODE;
    TRY(is_planned ? kdki_check_arguments_of(system, system->unchecked[0],
                                             smaller(system->unchecked[1], system->count))
                   : make_plan(system));
    system->unchecked[0] = system->unchecked[1] = 0;
    return KDK_OK;
}

/* The jump in the forces is no fault of the step. But a tree may lose a light source in every step, which
 * only its heir notices. */
static void forgive_jump(const kdk_system *system, void *sizes)
{
    const source_set *old = &system->plan->engine.laws.sources;
    double lost = 0, total = 0;
    for (size_t i = 0; old->is_tree && i < old->count; i++) {
        const size_t body = old->bodies[i];
        const double gm = value_at(old->strength, i, system->width);
        total += gm;
        lost += is_stopped(system, body) ? gm : 0;
        if (gm != in_lanes(system, argument_of(system, old->term, 0, body)))
            put_value(sizes, body, system->width, 0);
    }
    if (!old->is_tree || lost > 0.01 * total) memset(sizes, 0, system->count * system->width);
}

void kdki_note_changed_sources(kdk_system *system)
{
    const body_array *mapped = kdki_find_array(&system->arrays, kdki_mapped.name);
    const body_array *roughness = &system->arrays.at[ROUGHNESS];
    if (mapped) kdki_blank_array(mapped, 0, system->count);
    if (roughness->data) forgive_jump(system, array_row(roughness, RECENT_SIZE));
    system->revision++; /* but it is no edit, so samples can still be moved on */
}

kdk_status kdki_renew_plan(kdk_system *system)
{
    if (system->plan->revision == system->revision) return KDK_OK;
    executor *old = system->plan->executor;
    if (old->close) TRY(old->close(old));
    TRY(make_plan(system));
    executor *fresh = system->plan->executor;
    return fresh->open ? fresh->open(fresh) : KDK_OK;
}
