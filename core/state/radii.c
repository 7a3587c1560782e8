#include "radii.h"

#include "core/law/paths.h"
#include "core/state/columns.h"
#include "core/state/forces.h"
#include "core/state/members.h"

bool kdki_has_number(const kdk_system *system, const term *pair, size_t body)
{
    const double strength = argument_of(system, pair, 0, body);
    return strength != 0 || has_tree(system) || (system->settings.merges && signbit(strength));
}

static double source_number(const kdk_system *system, size_t body)
{
    if (is_ensemble(system)) return kdki_member_number(system, body);
    if (has_tree(system)) return (double)body;
    const term *pair = pair_term(system);
    size_t number = 0;
    while (body--) number += kdki_has_number(system, pair, body);
    return (double)number;
}

static double show_hit(const kdk_system *system, size_t body, double stored)
{
    const term *pair = pair_term(system);
    if (stored < 0 || kdk_body_without_doubt(statuses_of(system)[body]) != KDK_BODY_COLLIDED) return -1;
    size_t members[MOST_MEMBERS];
    if (is_ensemble(system))
        return stored < kdki_members_of(system, body, members) ? (double)members[(int)stored] : -1;
    const path_set *paths = paths_of(&system->terms);
    if (has_tree(system) && !paths) return stored < (double)system->count ? stored : -1;
    const double given = stored - (double)FIRST_GIVEN_SOURCE;
    if (paths && given >= 0 && given < (double)paths->given->count)
        return paths->given->sources[(size_t)given].number;
    for (size_t other = 0; pair && other < system->count; other++)
        if (kdki_has_number(system, pair, other) && stored-- < 1) return (double)other;
    return -1;
}

const array_spec kdki_hits = {.name = "hit",
                              .traits = SAVED | CARRIED,
                              .blank = -1,
                              .rank = 52,
                              .output = {"hit", KDK_OUTPUT_BODY, "1"},
                              .show = show_hit};

void kdki_collide(kdk_system *system, size_t body, size_t source, double t)
{
    add_status(system, body, KDK_BODY_COLLIDED);
    stop_times_of(system)[body] = t;
    const body_array *hits = kdki_find_array(&system->arrays, kdki_hits.name); /* a reference run has none */
    if (hits) put_value(hits->data, body, system->width, source_number(system, source));
}

kdk_status kdk_system_stop_within_sources(kdk_system *system, const char *column)
{
    if (!system) return FAIL_NULL("system");
    int place;
    TRY(kdki_find_column(system, column, &place));
    TRY(kdki_need_own_array(system, STOP_TIMES));
    TRY(revised(system, kdki_need_array(&system->arrays, &kdki_hits, 1)));
    system->settings.radii = place;
    return KDK_OK;
}

const double *kdki_radii_of(const kdk_system *system)
{
    return system->settings.radii ? column_at(system, (int)system->settings.radii) : NULL;
}

kdk_status kdki_check_radii(const kdk_system *system)
{
    const term *pair = pair_term(system);
    const double *radii = kdki_radii_of(system);
    if (!pair)
        return FAIL(KDK_ERROR_CONFLICT, "radii of sources need a force between bodies, such as gravity; one "
                                        "number stops bodies near the origin");
    FOR_SOURCES(body, system, pair)
        if (!(radii[body] >= 0 && isfinite(in_lanes(system, radii[body] * radii[body]))))
            return FAIL(KDK_ERROR_ARGUMENT,
                        "body %zu is a source, and its radius must be finite and not negative, not %g", body,
                        radii[body]);
    return KDK_OK;
}
