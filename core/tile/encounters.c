#include "encounters.h"

#include "core/tile/sources.h"

#define KDK_WIDTH 8
#include "simd/functions.h"

#define HILL_RADII 3
/* ((1 + √2) / 2)²: a bound body passes a planet at up to 1 + √2 times the planet's speed. */
#define HALF_PASSAGE2 1.5
#define HEAVIEST_PLANET 0.02 /* in its star's masses */

/* Unlike libm's, it has the same bits everywhere. */
static double cube_root(double x)
{
    return kdk_cbrt(kdk_splat(x))[0];
}

bool kdki_find_planets(source_set *sources, const kdk_system *system, bool orbits_star)
{
    if (!is_law(sources->term, "gravity")) return true;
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

/* A planet's reach grows by half a step's travel past it, or a body could pass between two evaluations. The
 * star's is where a circle turns by a radian in a step. A source that is softened over that length has none.
 * Only positions count, since the velocities at an evaluation depend on where a stretch began. */
static void find_reaches(const tile *tile, void *const *x, void *reaches2)
{
    const source_set *sources = &tile->laws->sources;
    const size_t width = tile->system->width;
    const double dt = tile->range.clock.dt;
    const double softening = sources->term->columns[1] == NO_COLUMN ? sources->term->values[1] : 0;
    for (size_t source = 0; source < sources->count; source++) {
        double r2 = 0;
        for (int axis = 0; axis < tile->system->dimension; axis++) {
            const double away = value_at(x[axis], source, width) -
                                (sources->star == SIZE_MAX ? 0 : value_at(x[axis], sources->star, width));
            r2 += away * away;
        }
        const double part = sources->reaches[source], fall = sources->star_gm * dt * dt;
        const bool is_star = source == sources->star;
        const double passage2 = is_star ? cube_root(fall * fall) : HALF_PASSAGE2 * fall / sqrt(r2);
        put_value(reaches2, source, width,
                  softening * softening > passage2 ? 0 : part * part * r2 + passage2);
    }
}

void kdki_apply_marks(tile *tile, size_t planet)
{
    const kdk_system *system = tile->system;
    for (size_t lane = 0; lane < tile->count; lane++) {
        const size_t body = body_at(tile, lane);
        const bool is_exempt = tile->holds_sources && (lane == planet || lane == tile->laws->sources.star);
        if (value_at(tile->view.marked, lane, system->width) != 0 && !is_stopped(system, body) && !is_exempt)
            add_status(system, body, KDK_BODY_ENCOUNTER);
    }
    /* Spare lanes are marked too, and the next bodies may fill them. */
    memset(tile->view.marked, 0, round_up(tile->count, KDK_PADDING) * system->width);
}

void kdki_mark_encounters(tile *tile, void *const *x, const void *const source_x[3])
{
    const law_set *laws = tile->laws;
    void *own = tile->view.reaches2;
    const void *reaches2[3];
    if (tile->holds_sources) find_reaches(tile, x, own);
    kdki_sources_at_stage(tile, (void *[]){own, own, own}, reaches2);
    for (size_t source = 0; tile->view.marks && !tile->view.is_private && source < laws->sources.count;
         source++)
        if (laws->sources.reaches[source] != 0 &&
            laws->kernels->mark_near(tile->count, x, tile->system->dimension, source_x, *reaches2, source,
                                     tile->view.marked) &&
            !laws->recorder)
            kdki_apply_marks(tile, source);
}
