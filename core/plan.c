#include "plan.h"

#include "tile.h"

#include <stdlib.h>

enum { TILE_BYTES = 24 << 10, MAX_TILE_SIZE = 2048, RECORD_BYTES = 256 << 10 };

void kdki_discard_plan(kdk_system *system)
{
    plan *plan = system->plan;
    if (!plan) return;
    for (int i = 0; i < plan->tile_count; i++) kdki_tile_destroy(plan->tiles[i]);
    kdki_tile_destroy(plan->sources.tile);
    kdki_array_destroy(plan->sources.bodies);
    kdki_array_destroy(plan->sources.strength);
    kdki_array_destroy(plan->sources.zeros);
    kdki_array_destroy(plan->sources.record);
    free(plan);
    system->plan = NULL;
}

static void plan_terms(const kdk_system *system, plan *plan, bool kinetic)
{
    for (size_t i = 0; i < system->term_count; i++) {
        const kdk_force *force = system->terms[i]->force;
        if ((force->plugin.kind == KDK_LAW_KINETIC) != kinetic) continue;
        const backend *widest = kdki_force_backend(force, system->settings.backend);
        plan->terms[plan->term_count++] =
            (planned_term){system->terms[i], kernels_of(force, widest, system->width)};
    }
}

static void plan_work(const kdk_system *system, plan *plan)
{
    plan->lanes = lanes_of(system->settings.backend, system->width);
    kdki_write_out(system->settings.method, &plan->scheme);
    plan_terms(system, plan, false);
    plan->force_count = plan->term_count;
    plan_terms(system, plan, true);

    plan->first_order = kdk_system_is_first_order(system);
    plan->has_fields = kdki_term_of_kind(system, KDK_LAW_FIELDS);
    plan->reads_time = kdki_force_with(system, KDK_READS_TIME);
    const planned_term *last = plan->force_count ? &plan->terms[plan->force_count - 1] : NULL;
    plan->fuses = last && last->kernels->fused && !plan->first_order && !plan->has_fields &&
                  plan->force_count == plan->term_count && system->precision != KDK_COMPENSATED;
    plan->repeats = plan->fuses && plan->force_count == 1 && plan->scheme.method->info.evaluations == 1 &&
                    !plan->reads_time && !kdki_term_of_kind(system, KDK_LAW_PAIR);

    double calls = 0;
    for (size_t i = 0; i < plan->force_count; i++)
        calls += plan->terms[i].term->force->plugin.flags & KDK_PER_AXIS ? system->dimension : 1;
    plan->calls_in_step = calls * plan->scheme.method->info.evaluations;
    plan->calls_at_end = calls * (plan->scheme.kicks.count - plan->scheme.method->info.evaluations);

    plan->tracks_extremes =
        system->tracked[TRACK_RMIN2] || system->tracked[TRACK_RMAX2] || system->tracked[TRACK_ZMAX];
    plan->has_stops = system->settings.inner_radius > 0 || system->settings.outer_radius < INFINITY;
    for (int axis = 0; axis < system->dimension; axis++)
        plan->has_walls |= system->settings.walls[axis].kind != NO_WALL;
    plan->watches =
        plan->tracks_extremes || system->tracked[TRACK_ENERGY_DRIFT] || plan->has_stops || plan->has_walls;
    plan->thread_limit = system->settings.threads ? system->settings.threads : kdk_default_threads();
    plan->most_steps = MAX_STEPS;
}

static bool plan_record(const kdk_system *system, plan *plan)
{
    source_set *sources = &plan->sources;
    /* With walls, a step cannot reuse the last evaluation of the one before. */
    size_t per_step = (size_t)plan->scheme.method->info.evaluations + 1;
    sources->row_bytes = larger(sources->count, 1) * system->width;
    size_t steps = larger(RECORD_BYTES / (3 * sources->row_bytes * per_step), 1);
    plan->most_steps = (double)steps;
    return (sources->record = kdki_array_create(3 * steps * per_step, sources->row_bytes));
}

static bool plan_sources(kdk_system *system, plan *plan)
{
    source_set *sources = &plan->sources;
    if (!(sources->term = kdki_term_of_kind(system, KDK_LAW_PAIR))) return true;
    for (size_t body = 0; body < system->count; body++)
        sources->count += is_source(system, sources->term, body);
    if (sources->count == 0) plan->fuses = false;
    sources->bodies = kdki_array_create(sources->count, sizeof(size_t));
    sources->strength = kdki_array_create(sources->count, system->width);
    sources->zeros = kdki_array_create(sources->count, system->width);
    sources->tile = kdki_tile_create(system, sources->count);
    if (!sources->bodies || !sources->strength || !sources->zeros || !sources->tile) return false;
    for (size_t body = 0, i = 0; body < system->count; body++) {
        if (!is_source(system, sources->term, body)) continue;
        put_value(sources->strength, i, system->width, argument_of(system, sources->term, 0, body));
        sources->bodies[i++] = body;
    }
    return sources->count == system->count || plan_record(system, plan);
}

/* As many bodies as keep a stage's arrays within the L1 cache, and few enough that every thread has some. */
static size_t choose_tile_size(const kdk_system *system, const plan *plan)
{
    size_t rows = (size_t)system->row_count;
    if (!plan->fuses || plan->force_count > 1 || plan->sources.term || plan->watches)
        rows += (size_t)system->dimension;
    if (plan->scheme.method->form == RUNGE_KUTTA) rows += 4 * (size_t)system->dimension;
    if (plan->watches || plan->has_fields || system->clocks) rows += 4;
    rows += (size_t)system->column_count - (plan->sources.term && system->column_count);
    size_t fitting = smaller(TILE_BYTES / (rows * system->width), MAX_TILE_SIZE) / KDK_PADDING * KDK_PADDING;
    size_t share = round_up((system->count + plan->thread_limit - 1) / plan->thread_limit, KDK_PADDING);
    return larger(smaller(fitting, share), KDK_PADDING);
}

static bool plan_tiles(kdk_system *system, plan *plan)
{
    plan->tile_size = choose_tile_size(system, plan);
    size_t wanted =
        smaller(larger((system->count + plan->tile_size - 1) / plan->tile_size, 1), plan->thread_limit);
    for (; (size_t)plan->tile_count < wanted; plan->tile_count++)
        if (!(plan->tiles[plan->tile_count] = kdki_tile_create(system, plan->tile_size))) return false;

    /* The first stretch is short whatever the forces cost; its time then sets the length of the next. */
    plan->cost_of_step = (double)round_up(system->count + 1, KDK_PADDING) *
                         plan->scheme.method->info.evaluations *
                         (double)larger(plan->term_count + plan->sources.count, 1);
    plan->stretch_steps = fmin(ceil(1e6 / plan->cost_of_step), plan->most_steps);
    return true;
}

kdk_status kdki_make_plan(kdk_system *system)
{
    kdk_status status = kdki_check_arguments(system);
    if (status) return status;
    plan *plan = system->plan = calloc(1, sizeof *plan);
    if (plan) plan_work(system, plan);
    if (plan && plan_sources(system, plan) && plan_tiles(system, plan)) return KDK_OK;
    kdki_discard_plan(system);
    return FAIL_MEMORY();
}

/* Equal clocks become one again, which is faster and gives the same bits. */
static void merge_clocks(kdk_system *system)
{
    if (!system->clocks) return;
    const body_clock *clocks = system->clocks;
    for (size_t i = 1; i < system->count; i++)
        if (clocks[i].origin != clocks[0].origin || clocks[i].dt != clocks[0].dt ||
            clocks[i].steps != clocks[0].steps)
            return;
    system->clock = clocks[0];
    kdki_array_destroy(system->clocks);
    system->clocks = NULL;
}

kdk_status kdk_system_prepare(kdk_system *system)
{
    if (!system) return FAIL_NULL("system");
    if (system->plan) return KDK_OK;
    USE_DEFAULT_FLOAT_MODE;
    merge_clocks(system);
    kdk_status status = kdki_check_stepping(system);
    return status ? status : kdki_make_plan(system);
}
