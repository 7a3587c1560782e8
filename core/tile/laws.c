#include "laws.h"

#include "core/law/paths.h"
#include "core/state/star.h"
#include "core/state/tables.h"

enum { LOG_BYTES = 384 << 10, MOST_LOG_BYTES = 32 << 20 };

static kdk_status bind_terms(law_set *laws, const kdk_system *system, bool kinetic)
{
    for (size_t i = 0; i < system->terms.count; i++) {
        const kdk_force *force = system->terms.at[i]->force;
        if ((force->plugin.kind == KDK_LAW_KINETIC) != kinetic) continue;
        const term *term = system->terms.at[i];
        bound_term *bound = &laws->terms[laws->term_count++];
        const star about = kdki_star_of(system, term);
        const table *center = (about.term ? about.term : term)->tables.center;
        *bound =
            (bound_term){term, .is_placed = center || is_placed(term), .center = center,
                         .star = about.term && about.term == laws->sources.term ? about.source : NO_STAR};
        if (laws->paths && force->plugin.flags & KDK_ABOUT_SOURCE && !center && !about.term)
            bound->star = FIRST_GIVEN_SOURCE;
        if (bound->star != NO_STAR && is_tilted(term))
            return FAIL(KDK_ERROR_CONFLICT, "%s cannot tilt while it acts about a source",
                        force->plugin.name);
        bound->changes = kdki_term_changes(term);
        for (size_t k = 0; k < force->plugin.table_count; k++)
            bound->tables[k] = &term->tables.read[k]->lookup;
        TRY(kdki_bind(&bound->law, force, bound->tables, system->settings.backend, system->width));
        laws->minds_stray_lanes |= force->callback != NULL;
        laws->reads_tables |= force->plugin.table_count > 0;
        laws->places_terms |= bound->is_placed;
        /* x and v of the star, or of all sources with their reaches */
        laws->sources.log_entries += bound->star != NO_STAR ? 2 : force->plugin.kind == KDK_LAW_PAIR ? 3 : 0;
    }
    return KDK_OK;
}

static bool make_stage_log(law_set *laws, stage_log_use use)
{
    source_set *sources = &laws->sources;
    const size_t per_sum = sources->log_entries + (size_t)use.beside;
    /* With walls, a step cannot reuse the last evaluation of the one before. */
    const size_t per_step = ((size_t)use.in_step + 1) * per_sum;
    /* Setting out should cost little beside a stretch. */
    const size_t step_bytes = 3 * sources->row_bytes * per_step;
    const size_t steps = larger(larger(LOG_BYTES / step_bytes, 1),
                                smaller(64 * (size_t)use.at_start, MOST_LOG_BYTES / step_bytes));
    laws->most_steps = (double)steps;
    sources->log_bytes = 3 * (steps * per_step + (size_t)use.at_start * per_sum) * sources->row_bytes;
    return (sources->stage_log = kdki_array_create(sources->log_bytes, 1));
}

static bool is_listed(const source_set *sources, const kdk_system *system, size_t body)
{
    return sources->is_tree ? !is_stopped(system, body) : is_source(system, sources->term, body);
}

static bool find_sources(law_set *laws, const kdk_system *system)
{
    source_set *sources = &laws->sources;
    if (!(sources->term = kdki_term_of_kind(&system->terms, KDK_LAW_PAIR))) return true;
    sources->is_tree = has_tree(system);
    for (size_t body = 0; body < system->count; body++) sources->count += is_listed(sources, system, body);
    sources->row_bytes = larger(sources->count, 1) * system->width;
    sources->bodies = kdki_array_create(sources->count, sizeof(size_t));
    sources->strength = kdki_array_create(sources->count, system->width);
    sources->zeros = kdki_array_create(sources->count, system->width);
    sources->starless = kdki_array_create(sources->count, system->width);
    if (!sources->bodies || !sources->strength || !sources->starless || !sources->zeros) return false;
    for (size_t body = 0, i = 0; body < system->count; body++) {
        if (!is_listed(sources, system, body)) continue;
        put_value(sources->strength, i, system->width, argument_of(system, sources->term, 0, body));
        if (i && !sources->is_tree) copy_item(sources->starless, i, sources->strength, i, system->width);
        sources->bodies[i++] = body;
    }
    return true;
}

kdk_status kdki_bind_laws(law_set *laws, const kdk_system *system, const row_kernels *kernels,
                          stage_log_use use)
{
    kdk_status status = kdki_check_arguments(system);
    if (status || (status = kdki_check_tables(system))) return status;
    TRY(kdki_check_units(&system->terms));
    if (!find_sources(laws, system)) return FAIL_MEMORY();
    laws->kernels = kernels;
    laws->paths = paths_of(&system->terms);
    laws->turning = kdki_turning_of(&system->terms);
    laws->places_terms = laws->turning.term;
    TRY(bind_terms(laws, system, false));
    laws->force_count = laws->term_count;
    TRY(bind_terms(laws, system, true));
    for (int i = 0; i < USER_EVENTS; i++)
        if (system->settings.event_laws[i])
            TRY(kdki_bind(&laws->events[i], system->settings.event_laws[i], NULL, system->settings.backend,
                          system->width));

    laws->first_order = kdk_system_is_first_order(system);
    laws->has_fields = kdki_term_of_kind(&system->terms, KDK_LAW_FIELDS);
    laws->reads_time = kdk_system_reads_time(system);
    laws->fuses = laws->force_count && laws->terms[laws->force_count - 1].law.kernels->fused &&
                  !laws->terms[laws->force_count - 1].is_placed && !laws->first_order &&
                  laws->terms[laws->force_count - 1].star == NO_STAR &&
                  (!laws->sources.term || laws->sources.count) && !laws->has_fields &&
                  !has_kinetic_rule(laws) && system->precision != KDK_COMPENSATED;
    laws->thread_limit = system->settings.threads ? system->settings.threads : kdk_default_threads();
    laws->most_steps = MOST_STEPS_IN_STRETCH;
    laws->steps_together = use.in_step > 0;
    const bool is_followed = laws->sources.term && has_other_tiles(laws, system) && laws->steps_together;
    return !is_followed || make_stage_log(laws, use) ? KDK_OK : FAIL_MEMORY();
}

kdk_status kdki_watch_features(law_set *laws, const kdk_system *system)
{
    for (bound_term *each = laws->terms; each < laws->terms + laws->force_count; each++)
        TRY(kdki_bind_features(&each->features, each->term->force, each->tables, system->width));
    return KDK_OK;
}

kdk_status kdki_keep_ephemeris(law_set *laws)
{
    source_set *sources = &laws->sources;
    if (sources->count == 0) return KDK_OK;
    if (!(sources->ephemeris = kdki_ephemeris_create(sources->count))) return FAIL_MEMORY();
    laws->most_steps = fmin(laws->most_steps, (double)sources->ephemeris->room - 1);
    return KDK_OK;
}

void kdki_free_laws(law_set *laws)
{
    for (bound_term *each = laws->terms; each < laws->terms + laws->term_count; each++) {
        kdki_unbind(&each->law);
        kdki_unbind(&each->features);
    }
    for (int i = 0; i < USER_EVENTS; i++) kdki_unbind(&laws->events[i]);
    if (laws->jacobians) laws->free_jacobians(laws->jacobians);
    kdki_array_destroy(laws->sources.bodies);
    kdki_array_destroy(laws->sources.strength);
    kdki_array_destroy(laws->sources.zeros);
    kdki_array_destroy(laws->sources.starless);
    kdki_array_destroy(laws->sources.stage_log);
    kdki_array_destroy(laws->sources.reaches);
    kdki_ephemeris_destroy(laws->sources.ephemeris);
}
