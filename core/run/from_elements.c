/* Puts bodies on orbits about the star. For one with a start of its own, a copy of the sources is stepped to
 * that time to find where the star is then. */
#include "core/base/conic.h"
#include "core/state/bodies.h"
#include "core/state/elements.h"
#include "core/state/forces.h"
#include "core/state/members.h"
#include "core/state/select.h"

#include <stdlib.h>

#define STAR_TOLERANCE 1e-12

typedef struct {
    size_t body;
    double lag; /* of its start, behind the star's time */
    double state[2][3];
} placed;

static kdk_status place_among_paths(const path_set *paths, double t, const kdk_elements *orbit, placed *one)
{
    double star[KDK_PLACE_SIZE];
    TRY(kdki_check_paths(paths, t, t));
    kdki_locate(paths, 0, t, star);
    TRY(kdki_state_on(orbit, star[KDK_PLACE_GM], one->state[PART_X], one->state[PART_V]));
    for (state_part part = PART_X; part <= PART_V; part++) {
        kdki_turn_from_plane(paths, 1, one->state[part]);
        for (int axis = 0; axis < 3; axis++)
            one->state[part][axis] += star[(part == PART_V ? KDK_PLACE_V : KDK_PLACE_X) + axis];
    }
    return KDK_OK;
}

static kdk_status place(const kdk_system *system, primary center, const kdk_elements *orbit, placed *one)
{
    if (center.paths) return place_among_paths(center.paths, kdki_body_time(system, one->body), orbit, one);
    if (one->body == center.source)
        return FAIL(KDK_ERROR_DATA, "it has nothing to orbit, since it is the first source, which the others "
                                    "orbit; give it a state, or put the star before it");
    if (!kdki_is_in_step(system, center, one->body)) {
        const double own = kdki_body_time(system, one->body), stars = kdki_body_time(system, center.source);
        if (is_source(system, center.term, one->body) || is_ensemble(system))
            return FAIL(KDK_ERROR_DATA,
                        "it starts at t = %.15g, but the source that it orbits at %.15g, and sources "
                        "must start together",
                        own, stars);
        one->lag = own - stars;
    }
    const kdk_status status =
        kdki_state_on(orbit, kdki_gm_for(system, center, one->body), one->state[PART_X], one->state[PART_V]);
    if (status || system->dimension == 3 || remainder(orbit->inc, 180) == 0) return status;
    return FAIL(KDK_ERROR_DATA, "inc = %.15g leaves the plane, and the bodies have no z axis", orbit->inc);
}

static kdk_status add_star(const kdk_system *system, const kdk_system *holder, primary center, placed *one)
{
    for (state_part part = PART_X; part <= PART_V; part++)
        for (int axis = 0; axis < system->dimension; axis++)
            if (overflows(system, one->state[part][axis] += kdki_primary_value(holder, center, part, axis)))
                return FAIL(KDK_ERROR_RANGE,
                            "its state overflows float32: rescale the units, or use the precision float64");
    return KDK_OK;
}

static void store(kdk_system *system, size_t body, const placed *one)
{
    for (state_part part = PART_X; part <= PART_V; part++)
        for (int axis = 0; axis < system->dimension; axis++)
            kdki_set_state_value(system, part, axis, body, one->state[part][axis]);
}

/* With the states that some of them are about to get. The star is the first. */
static kdk_status copy_sources(const kdk_system *system, primary center, const placed *all, size_t count,
                               kdk_system **copy)
{
    SCRATCH size_t *sources = kdki_array_create(system->count, sizeof *sources);
    if (!sources) return FAIL_MEMORY();
    size_t found = 0;
    FOR_SOURCES(body, system, center.term) sources[found++] = body;
    TRY(kdki_select(copy, system, sources, found, KDK_FLOAT64));
    for (const placed *one = all; one < all + count; one++)
        for (size_t i = 0; is_source(system, center.term, one->body) && i < found; i++)
            if (sources[i] == one->body) store(*copy, i, one);
    TRY(kdk_system_set_method(*copy, "adaptive"));
    TRY(kdk_system_set_tolerance(*copy, STAR_TOLERANCE, 0));
    return kdk_system_set_end(*copy, NAN, 0);
}

static int by_size_of_lag(const void *a, const void *b)
{
    const double first = fabs(((const placed *)a)->lag), second = fabs(((const placed *)b)->lag);
    return (first > second) - (first < second);
}

/* A sample leaves the run's bits alone, so no body's state depends on which others are placed with it. */
static kdk_status follow_star(const kdk_system *system, primary center, placed *all, size_t count,
                              int direction)
{
    TEMPORARY kdk_system *sources = NULL, *then = NULL;
    double sampled_lag = 0;
    for (placed *one = all; one < all + count; one++) {
        if (!(one->lag * direction > 0)) continue;
        const double start = kdki_body_time(system, one->body);
        kdk_status status = sources ? KDK_OK : copy_sources(system, center, all, count, &sources);
        if (!status && one->lag != sampled_lag) {
            kdk_system_destroy(then);
            then = NULL;
            status = kdk_system_sample(sources, start, &then);
            sampled_lag = one->lag;
        }
        if (!status && kdki_body_status(then, 0) != KDK_BODY_OK)
            status = FAIL(KDK_ERROR_DATA, "the sources cannot be followed to its start, t = %.15g", start);
        if (!status) status = add_star(system, then, (primary){center.term, 0, NULL}, one);
        if (status) return kdki_blame_body(status, one->body, count);
    }
    return KDK_OK;
}

kdk_status kdk_system_set_elements(kdk_system *system, size_t first, size_t count, const kdk_elements *orbits)
{
    primary center;
    TRY(kdki_check_bodies(system, first, count, orbits));
    TRY(kdki_find_primary(system, &center));
    if (!count) return KDK_OK;
    USE_DEFAULT_FLOAT_MODE;
    SCRATCH placed *all = kdki_array_create(count, sizeof *all);
    if (!all) return FAIL_MEMORY();
    for (size_t i = 0; i < count; i++) {
        all[i].body = first + i;
        const primary own = kdki_primary_of(system, center, first + i);
        kdk_status status = place(system, own, &orbits[i], &all[i]);
        if (!status && all[i].lag == 0) status = add_star(system, system, own, &all[i]);
        if (status) return kdki_blame_body(status, first + i, count);
    }
    qsort(all, count, sizeof *all, by_size_of_lag);
    TRY(follow_star(system, center, all, count, -1));
    TRY(follow_star(system, center, all, count, 1));
    for (size_t i = 0; i < count; i++) store(system, all[i].body, &all[i]);
    edit(system);
    kdki_note_move(system, first, count);
    return KDK_OK;
}
