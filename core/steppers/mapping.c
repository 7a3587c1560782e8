#include "mapping.h"

#include "core/law/changes.h"
#include "core/state/derivatives.h"
#include "core/state/forces.h"
#include "core/state/members.h"

#define REFUSE(...) FAIL(KDK_ERROR_CONFLICT, "wisdom-holman " __VA_ARGS__)

const array_spec kdki_mapped = {
    .name = "mapped", .traits = SAVED | CARRIED, .blank = NAN, .rank = 15, .rows_per_axis = 4};

const array_spec kdki_mapped_tangents = {.name = "mapped_tangents",
                                         .traits = SAVED | CARRIED | RESET_BY_MOVE,
                                         .rank = 51,
                                         .rows_per_axis = 2,
                                         .rows_between = 1};

kdk_status kdki_renew_mapped_tangents(kdk_system *system)
{
    const body_array *mapped = kdki_find_array(&system->arrays, kdki_mapped.name);
    const int rows = mapped && is_in_use(mapped) ? tangent_rows_in(derivatives_of(system)) : 0;
    return kdki_renew_array(&system->arrays, &kdki_mapped_tangents, rows ? rows + 1 : 0);
}

kdk_status kdki_use_mapping(kdk_system *system, bool maps)
{
    TRY(kdki_use_array(&system->arrays, &kdki_mapped, 4 * system->dimension + MAPPED_TERMS, maps));
    return maps && kdki_find_array(&system->arrays, kdki_mapped_tangents.name)
               ? KDK_OK
               : kdki_renew_mapped_tangents(system);
}

static kdk_status check_star(const kdk_system *system, const term *gravity)
{
    size_t star = SIZE_MAX;
    for (size_t body = 0; body < system->count; body++) {
        if (argument_of(system, gravity, 1, body) != 0)
            return REFUSE("follows exact Kepler orbits, so gravity can have no softening");
        if (is_ensemble(system) && is_stopped(system, body)) continue;
        if (is_ensemble(system)) star = first_moving_member(system, body);
        if (body == star && !is_source(system, gravity, body))
            return REFUSE("takes the first member of a system as its star, but body %zu has no gm", body);
        if (!is_source(system, gravity, body)) continue;
        if (star == SIZE_MAX) star = body;
        if (argument_of(system, gravity, 0, body) > argument_of(system, gravity, 0, star))
            return REFUSE("takes the first source as the star, but body %zu is heavier than body %zu; put "
                          "the star first",
                          body, star);
    }
    return star != SIZE_MAX || system->count == 0 || is_ensemble(system)
               ? KDK_OK
               : REFUSE("needs a star, and no body has a gm");
}

kdk_status kdki_check_mapping(const kdk_system *system, bool paths_jump)
{
    const term *star = kdki_star_term(system);
    if (!star) return REFUSE("needs a star to orbit: the force gravity or kepler");
    if (is_placed(star) || kdki_term_changes(star))
        return REFUSE(
            "follows exact Kepler orbits, so %s can neither move nor change, nor have a center or a tilt",
            star->force->plugin.name);
    if (system->precision == KDK_COMPENSATED)
        return REFUSE(
            "replaces the state at each step, which leaves no sums to compensate: use the precision float64");
    if (paths_jump)
        return REFUSE("cannot be combined with periodic or reflecting walls, which an orbit passes unseen");
    kdk_status status = kdki_check_arguments(system);
    return status || is_law(star, "kepler") ? status : check_star(system, star);
}
