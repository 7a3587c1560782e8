#include "encounters.h"

#include "core/base/cube_root.h"
#include "core/tile/sources.h"

/* ((1 + √2) / 2)²: a bound body passes a planet at up to 1 + √2 times the planet's speed. */
#define HALF_PASSAGE2 1.5

bool kdki_find_planets(source_set *sources, const kdk_system *system, bool orbits_star)
{
    if (!is_law(sources->term, "gravity") || system->dimension < 2) return true;
    const term *kepler = kdki_term_named(&system->terms, "kepler");
    double total =
        kepler && !is_placed(kepler) && kepler->columns[0] == NO_COLUMN ? fmax(kepler->values[0], 0) : 0;
    sources->star = SIZE_MAX;
    sources->star_gm = total;
    for (size_t i = 0; i < sources->count; i++) {
        const double gm = value_at(sources->strength, i, system->width);
        total += gm;
        if (gm <= sources->star_gm) continue;
        sources->star = i;
        sources->star_gm = gm;
    }
    if (sources->star_gm <= 0.5 * total && !orbits_star) return true;
    if (!(sources->reaches = kdki_array_create(sources->count, sizeof(double)))) return false;
    for (size_t i = 0; i < sources->count; i++) {
        const double ratio = value_at(sources->strength, i, system->width) / sources->star_gm;
        if (i == sources->star || (ratio > HEAVIEST_PLANET && !orbits_star)) continue;
        sources->reaches[i] = HILL_RADII * cube_root(ratio / 3);
        if (sources->star != SIZE_MAX) sources->reaches[sources->star] = 1;
    }
    return true;
}

/* The star's reach is where a circle turns by a radian in a step. A source that is softened over that length,
 * or over half of the way that a body can pass it in a step, has none. The rough reach has the source's part
 * of a bound that is quick to test, since |a − b|² ≤ 2a² + 2b²; its 1% more is for rounding. */
static void find_reaches(const tile *tile, void *const *x, void *const *v)
{
    const source_set *sources = &tile->laws->sources;
    const size_t width = tile->system->width;
    const double dt = tile->range.clock.dt, fall = sources->star_gm * dt * dt;
    const double softening = sources->term->columns[1] == NO_COLUMN ? sources->term->values[1] : 0;
    for (size_t source = 0; source < sources->count; source++) {
        double r2 = 0, way2 = 0;
        for (int axis = 0; axis < tile->system->dimension; axis++) {
            const double away = value_at(x[axis], source, width) -
                                (sources->star == SIZE_MAX ? 0 : value_at(x[axis], sources->star, width));
            const double way = value_at(v[axis], source, width) * dt;
            r2 += away * away;
            way2 += way * way;
        }
        const double part = sources->reaches[source];
        const bool is_star = source == sources->star;
        const double passage2 = is_star ? cube_root(fall * fall) : HALF_PASSAGE2 * fall / sqrt(r2);
        const double reach2 = part == 0 || softening * softening > passage2 ? -INFINITY
                              : is_star                                     ? passage2
                                                                            : part * part * r2;
        put_value(tile->view.reaches2[HILL_REACH], source, width, reach2);
        put_value(tile->view.reaches2[ROUGH_REACH], source, width, 1.01 * (reach2 + 2 * way2));
    }
}

/* An evaluation that is repeated depends on where a stretch began, so it goes by the positions alone. */
void kdki_mark_encounters(tile *tile, const kdk_tile *call)
{
    static const double no_time = 0;
    const source_set *sources = &tile->laws->sources;
    const size_t width = tile->system->width;
    planet_view planets = {sources->count, sources->star, call->source_x,
                           .dt = tile->view.is_repeated ? &no_time : &tile->range.clock.dt};
    if (tile->holds_sources) find_reaches(tile, call->x, call->v);
    kdki_sources_at_stage(tile, call->v, planets.v);
    kdki_sources_at_stage(tile, tile->view.reaches2, planets.reaches2);
    if (!call->marks) return;
    const bool holds_star = tile->holds_sources && sources->star != SIZE_MAX;
    const double stars_mark = holds_star ? value_at(call->marks, sources->star, width) : 0;
    tile->laws->kernels->mark_encounters(call, &planets);
    if (holds_star) put_value(call->marks, sources->star, width, stars_mark);
}

/* Softened members pass each other smoothly, and a step that is too long for that is rough. */
bool kdki_may_hold_planets(const kdk_system *ensemble)
{
    const term *pair = pair_law_of(ensemble);
    return is_law(pair, "gravity") && ensemble->dimension > 1 && pair->columns[1] == NO_COLUMN &&
           pair->values[1] == 0;
}

void kdki_mark_members(tile *tile, const kdk_tile *call)
{
    const kdk_system *system = tile->system;
    void *steps = *tile->view.reaches2;
    for (size_t lane = 0; lane < (tile->time.per_body ? tile->count : 1); lane++)
        put_value(steps, lane, system->width, step_range_at(tile, lane).clock.dt);
    tile->laws->kernels->mark_members(call, &(member_view){system->joined.members,
                                                           tile->view.skips_star,
                                                           tile->view.is_repeated,
                                                           {steps, tile->time.per_body}});
}
