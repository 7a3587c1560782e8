#include "elements.h"

#include "core/base/conic.h"
#include "core/law/changes.h"
#include "core/state/bodies.h"
#include "core/state/forces.h"
#include "core/state/members.h"

static const kdk_output outputs[] = {
    {"a", KDK_OUTPUT_LANE, "L"},      {"e", KDK_OUTPUT_LANE, "1"},
    {"inc", KDK_OUTPUT_LANE, "deg"},  {"node", KDK_OUTPUT_LANE, "deg"},
    {"peri", KDK_OUTPUT_LANE, "deg"}, {"mean_anomaly", KDK_OUTPUT_LANE, "deg"}};

/* Even one that has stopped, or the elements would turn to another. */
static size_t first_massive(const kdk_system *system, const term *pair)
{
    size_t body = 0;
    while (body < system->count && argument_of(system, pair, 0, body) == 0) body++;
    return body;
}

kdk_status kdki_find_primary(const kdk_system *system, primary *found)
{
    *found = (primary){.source = KDK_NO_SOURCE, .paths = paths_of(&system->terms)};
    if (kdki_force_with(&system->terms, KDK_READS_PATHS) && system->dimension == 3)
        return kdki_need_paths(&system->terms, "orbital elements");
    const term *star = kdki_star_term(system), *oblate = kdki_term_named(&system->terms, "j2");
    if (oblate && !is_law(star, "kepler")) star = oblate;
    if (system->dimension != 2 && system->dimension != 3)
        return FAIL(KDK_ERROR_CONFLICT, "orbital elements need bodies with 2 or 3 axes, not %d",
                    system->dimension);
    *found = (primary){star, is_law(star, "gravity") ? first_massive(system, star) : KDK_NO_SOURCE, NULL};
    if (!star || (found->source == system->count && !is_ensemble(system)))
        return FAIL(KDK_ERROR_CONFLICT, "orbital elements have nothing to orbit: %s",
                    star ? "no body has a gm other than 0"
                         : "they need the force kepler or j2, or gravity with a source");
    if (!found->term->tables.center && !found->term->tables.histories[0]) return KDK_OK;
    return FAIL(KDK_ERROR_CONFLICT,
                "orbital elements cannot be about %s while it has a center, or its gm follows a table",
                found->term->force->plugin.name);
}

primary kdki_primary_of(const kdk_system *system, primary center, size_t body)
{
    if (!is_ensemble(system) || center.source == KDK_NO_SOURCE) return center;
    const size_t star = kdki_star_member(system, body);
    center.source = star < system->count ? star : body; /* which has nothing to orbit */
    return center;
}

double kdki_gm_for(const kdk_system *system, primary center, size_t body)
{
    const double own = argument_of(system, center.term, 0, body);
    return center.source == KDK_NO_SOURCE ? own : argument_of(system, center.term, 0, center.source) + own;
}

double kdki_primary_value(const kdk_system *system, primary center, state_part part, int axis)
{
    return center.source == KDK_NO_SOURCE ? 0 : kdki_state_value(system, part, axis, center.source);
}

/* Clocks with different steps agree only to rounding. */
bool kdki_is_in_step(const kdk_system *system, primary center, size_t body)
{
    if (center.source == KDK_NO_SOURCE) return true;
    const double time = kdki_body_time(system, center.source);
    return fabs(kdki_body_time(system, body) - time) <= 0x1p-50 * fabs(time);
}

kdk_status kdk_system_primary(const kdk_system *system, size_t body, size_t *source, double *gm)
{
    if (!system || !source || !gm) return FAIL_NULL("system, source and gm");
    primary center;
    TRY(kdki_find_primary(system, &center));
    if (body < system->count) center = kdki_primary_of(system, center, body);
    *source = center.source < system->count ? center.source : KDK_NO_SOURCE;
    *gm = !center.term || center.source == system->count ? NAN
          : center.source != KDK_NO_SOURCE               ? argument_of(system, center.term, 0, center.source)
          : center.term->columns[0] == NO_COLUMN         ? center.term->values[0]
                                                         : NAN;
    return KDK_OK;
}

kdk_status kdk_system_add_elements(kdk_system *system)
{
    if (!system) return FAIL_NULL("system");
    primary center;
    TRY(kdki_find_primary(system, &center));
    system->settings.shows_elements = true;
    return revised(system, KDK_OK);
}

const kdk_output *kdki_element_output(const kdk_system *system, size_t index)
{
    return index < COUNT_OF(outputs) && system->settings.shows_elements ? &outputs[index] : NULL;
}

void kdki_turn_from_plane(const path_set *paths, double sign, double vector[3])
{
    const double cosine = paths->reader->plane[0], sine = sign * paths->reader->plane[1], y = vector[1];
    vector[1] = cosine * y - sine * vector[2];
    vector[2] = sine * y + cosine * vector[2];
}

/* `star` is the place of a given one, at the body's time. */
static double element_of(const kdk_system *system, primary center, const double *star, size_t index,
                         size_t body)
{
    if (!kdki_is_in_step(system, center, body)) return NAN;
    double state[2][3] = {0};
    for (state_part part = PART_X; part <= PART_V; part++) {
        for (int axis = 0; axis < system->dimension; axis++)
            state[part][axis] = kdki_state_value(system, part, axis, body) -
                                (center.paths ? star[(part == PART_V ? KDK_PLACE_V : KDK_PLACE_X) + axis]
                                              : kdki_primary_value(system, center, part, axis));
        if (center.paths) kdki_turn_from_plane(center.paths, -1, state[part]);
    }
    const kdk_elements orbit = kdki_elements_of(
        state[PART_X], state[PART_V], center.paths ? star[KDK_PLACE_GM] : kdki_gm_for(system, center, body));
    const double all[] = {orbit.a, orbit.e, orbit.inc, orbit.node, orbit.peri, orbit.mean_anomaly};
    return system->precision == KDK_FLOAT32 ? (float)all[index] : all[index];
}

kdk_status kdki_read_element(const kdk_system *system, size_t index, size_t first, size_t count,
                             double *values)
{
    primary center;
    TRY(kdki_find_primary(system, &center));
    double star[KDK_PLACE_SIZE] = {0}, time = NAN;
    for (size_t i = 0; i < count; i++) {
        if (center.paths && kdki_body_time(system, first + i) != time)
            kdki_locate(center.paths, 0, time = kdki_body_time(system, first + i), star);
        values[i] =
            canonical(element_of(system, kdki_primary_of(system, center, first + i), star, index, first + i));
    }
    return KDK_OK;
}
