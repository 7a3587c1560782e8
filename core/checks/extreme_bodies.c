#include "extreme_bodies.h"

#include "core/state/columns.h"

enum { BLOCK = 256 };

/* Zeros and infinities do not count. */
typedef struct {
    double least, most;
    size_t at_least, at_most;
} extent;

static const extent no_extent = {INFINITY, 0, 0, 0};

static void widen(extent *seen, const double *sizes, size_t first, size_t count)
{
    extent now = *seen;
    for (size_t i = 0; i < count; i++) {
        const double size = fabs(sizes[i]);
        if (size >= now.least && size <= now.most) continue; /* as nearly all are */
        if (size > 0 && size < now.least) now.least = size, now.at_least = first + i;
        if (size > now.most && size < INFINITY) now.most = size, now.at_most = first + i;
    }
    *seen = now;
}

static void add_extreme(extreme_bodies *found, size_t body)
{
    for (size_t i = 0; i < found->count; i++)
        if (found->bodies[i] == body) return;
    if (found->count < MAX_EXTREMES) found->bodies[found->count++] = body;
}

static void add_ends(extreme_bodies *found, extent seen)
{
    add_extreme(found, seen.at_least);
    add_extreme(found, seen.at_most);
}

static void measure(const kdk_system *system, state_part part, size_t first, size_t count,
                    double *restrict squares)
{
    memset(squares, 0, count * sizeof *squares);
    for (int axis = 0; axis < system->dimension; axis++) {
        const float *row = (const float *)part_row(system, part, axis) + first;
        for (size_t i = 0; i < count; i++) squares[i] += (double)row[i] * row[i];
    }
}

/* |x|², |v|², and how many steps it takes to travel |x|. */
static void add_state_extremes(const kdk_system *system, extreme_bodies *found)
{
    extent radii = no_extent, speeds = no_extent, slowness = no_extent;
    const body_clock *clocks = clocks_of(system);
    const uint8_t *stopped = stop_times_of(system) ? statuses_of(system) : NULL;
    double x2[BLOCK], v2[BLOCK];
    for (size_t first = 0; first < system->count; first += BLOCK) {
        const size_t count = smaller(BLOCK, system->count - first);
        measure(system, PART_X, first, count, x2);
        measure(system, PART_V, first, count, v2);
        for (size_t i = 0; stopped && i < count; i++)
            if (is_stop(stopped[first + i])) x2[i] = v2[i] = 0;
        widen(&radii, x2, first, count);
        widen(&speeds, v2, first, count);
        for (size_t i = 0; i < count; i++) {
            const double travel2 = clocks ? v2[i] * clocks[first + i].dt * clocks[first + i].dt : v2[i];
            if (x2[i] > slowness.most * travel2 && travel2 > 0)
                slowness = (extent){.most = x2[i] / travel2, .at_most = first + i};
        }
    }
    add_ends(found, radii);
    add_ends(found, speeds);
    add_extreme(found, slowness.at_most);
}

extreme_bodies kdki_find_extreme_bodies(const kdk_system *system)
{
    extreme_bodies found = {.count = 0};
    add_state_extremes(system, &found);
    for (int i = 0; i < system->arrays.count; i++) {
        if (!kdki_is_column(&system->arrays.at[i])) continue;
        extent seen = no_extent;
        widen(&seen, (const double *)system->arrays.at[i].data, 0, system->count);
        add_ends(&found, seen);
    }
    size_t moving = 0;
    for (size_t i = 0; i < found.count; i++)
        if (!is_stopped(system, found.bodies[i])) found.bodies[moving++] = found.bodies[i];
    found.count = moving;
    return found;
}
