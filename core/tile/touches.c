#include "touches.h"

#include "core/state/bodies.h"
#include "core/state/merging.h"
#include "core/state/radii.h"

#include <stdlib.h>

enum { MOST_HALVINGS = 44 };

/* Bézier's four points, within whose hull it stays. */
typedef struct {
    double at[4][3];
} cubic;

touch_set *kdki_make_touches(size_t lanes)
{
    touch_set *made = kdki_array_create(sizeof *made + lanes * (sizeof(touch) + sizeof(swept_box)), 1);
    if (made) made->boxes = (swept_box *)(made->of_lane + lanes);
    return made;
}

static cubic path_of(const tile *tile, const interval *step, size_t lane)
{
    const size_t width = tile->system->width;
    const double third = value_at(step->dt.values, 0, width) / 3;
    cubic path = {0};
    for (int k = 0; k < tile->system->dimension; k++) {
        path.at[0][k] = value_at(step->start.x[k], lane, width);
        path.at[3][k] = value_at(step->end.x[k], lane, width);
        path.at[1][k] = path.at[0][k] + third * value_at(step->start.rate[k], lane, width);
        path.at[2][k] = path.at[3][k] - third * value_at(step->end.rate[k], lane, width);
    }
    return path;
}

/* De Casteljau's construction. Gives the part before that fraction, and leaves the rest. */
static cubic split(cubic *path, double fraction)
{
    cubic before;
    for (int round = 0; round < 4; round++)
        for (int k = 0; k < 3; k++) {
            before.at[round][k] = path->at[0][k];
            for (int i = 0; i < 3 - round; i++)
                path->at[i][k] += fraction * (path->at[i + 1][k] - path->at[i][k]);
        }
    return before;
}

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The fraction at which it first comes within the radius of the origin, or INFINITY. */
/* NOLINTNEXTLINE(misc-no-recursion): MOST_HALVINGS bounds it */
static double first_within(cubic path, double radius, int halvings)
{
    const double start = sqrt(dot(path.at[0], path.at[0]));
    if (start <= radius) return 0;
    bool may_enter = false; /* the plane that touches the sphere below the start */
    for (int i = 1; i < 4; i++) may_enter |= dot(path.at[i], path.at[0]) < radius * start;
    if (!may_enter) return INFINITY;
    if (halvings == MOST_HALVINGS) return 1;
    const double early = first_within(split(&path, 0.5), radius, halvings + 1);
    return 0.5 * (early <= 1 ? early : 1 + first_within(path, radius, halvings + 1));
}

static void try_pair(const tile *tile, const interval *step, size_t earlier, size_t later)
{
    const kdk_system *system = tile->system;
    const source_set *sources = &tile->laws->sources;
    const size_t lanes[] = {earlier, later};
    double gm[2], radii[2];
    for (int i = 0; i < 2; i++) {
        gm[i] = argument_of(system, sources->term, 0, sources->bodies[lanes[i]]);
        radii[i] = gm[i] != 0 ? kdki_radii_of(system)[sources->bodies[lanes[i]]] : 0;
    }
    const bool merges = system->settings.merges;
    const double reach = merges ? radii[0] + radii[1] : fmax(radii[0], radii[1]);
    if (reach == 0) return;
    const int loser = merges ? gm[1] <= gm[0] : radii[1] <= radii[0];
    cubic own = path_of(tile, step, lanes[loser]), apart = path_of(tile, step, lanes[!loser]);
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 3; k++) apart.at[i][k] -= own.at[i][k];
    const double fraction = first_within(apart, reach, 0);
    /* A moon may well start inside a radius that is meant for comets. */
    if (fraction > 1 || (fraction == 0 && !merges && gm[loser] != 0)) return;
    touch *found = &tile->touches->of_lane[lanes[loser]];
    if (fraction > found->fraction || (fraction == found->fraction && lanes[!loser] > found->other)) return;
    const double from = time_in(step->from, 0), dt = time_in(step->to, 0) - from;
    *found = (touch){fraction, from + fraction * dt, .other = lanes[!loser]};
    const cubic before = split(&own, fraction);
    for (int k = 0; k < 3; k++) {
        found->state[PART_X][k] = own.at[0][k];
        found->state[PART_V][k] = 3 * (own.at[1][k] - before.at[2][k]) / dt;
    }
}

static int compare_boxes(const void *a, const void *b)
{
    const double first = ((const swept_box *)a)->low[0], second = ((const swept_box *)b)->low[0];
    return (first > second) - (first < second);
}

/* Gives how many are finite. */
static size_t sweep(const tile *tile, const interval *step)
{
    const double *radii = kdki_radii_of(tile->system);
    size_t count = 0;
    for (size_t lane = 0; lane < tile->count; lane++) {
        const cubic path = path_of(tile, step, lane);
        const double radius = fmax(radii[tile->laws->sources.bodies[lane]], 0);
        swept_box *box = &tile->touches->boxes[count];
        double sum = 0;
        for (int k = 0; k < 3; k++) {
            box->low[k] =
                fmin(fmin(path.at[0][k], path.at[1][k]), fmin(path.at[2][k], path.at[3][k])) - radius;
            box->high[k] =
                fmax(fmax(path.at[0][k], path.at[1][k]), fmax(path.at[2][k], path.at[3][k])) + radius;
            sum += path.at[1][k] + path.at[2][k];
        }
        box->lane = lane;
        count += isfinite(sum * sum) != 0;
    }
    return count;
}

/* Only boxes that overlap are tried. Their order along x finds those, and changes no result. */
void kdki_find_touches(const tile *tile, const interval *step)
{
    touch_set *set = tile->touches;
    set->count = 0;
    if (time_in(step->from, 0) == time_in(step->to, 0)) return;
    for (size_t lane = 0; lane < tile->count; lane++) set->of_lane[lane].fraction = INFINITY;
    const size_t count = sweep(tile, step);
    qsort(set->boxes, count, sizeof *set->boxes, compare_boxes);
    for (const swept_box *a = set->boxes, *end = a + count; a < end; a++)
        for (const swept_box *b = a + 1; b < end && b->low[0] <= a->high[0]; b++)
            if ((b->low[1] <= a->high[1]) & (a->low[1] <= b->high[1]) & (b->low[2] <= a->high[2]) &
                (a->low[2] <= b->high[2]))
                try_pair(tile, step, smaller(a->lane, b->lane), larger(a->lane, b->lane));
    double first = INFINITY;
    for (const touch *each = set->of_lane; each < set->of_lane + tile->count; each++) {
        set->count += each->fraction <= 1;
        if (each->fraction < first) first = each->fraction, set->first_time = each->time;
    }
}

/* The body that has absorbed this one since the step began, or else itself. */
static size_t heir_of(const tile *tile, size_t lane)
{
    while (tile->touches->of_lane[lane].fraction < 0) lane = tile->touches->of_lane[lane].other;
    return lane;
}

void kdki_apply_touches(const tile *tile, double only_time)
{
    kdk_system *system = tile->system;
    const source_set *sources = &tile->laws->sources;
    touch_set *set = tile->touches;
    for (size_t lane = 0; set && set->count && lane < sources->count; lane++) {
        const touch found = set->of_lane[lane];
        if (!(found.fraction >= 0 && found.fraction <= 1) || (!isnan(only_time) && found.time != only_time))
            continue;
        const size_t heir = heir_of(tile, found.other), body = sources->bodies[lane],
                     other = sources->bodies[heir];
        const bool merges = system->settings.merges && is_source(system, sources->term, body);
        if (is_stopped(system, body) || heir == lane || (merges && is_stopped(system, other))) continue;
        if (!merges) kdki_collide(system, body, other, found.time);
        const size_t lost =
            merges && kdki_merge_bodies(system, body, other, found.time) == body ? heir : lane;
        if (merges) set->of_lane[lost] = (touch){-1, .other = lost == lane ? heir : lane};
        for (int k = 0; lost == lane && isnan(only_time) && k < system->dimension; k++)
            for (state_part part = PART_X; part <= PART_V; part++)
                kdki_set_state_value(system, part, k, body, found.state[part][k]);
    }
    if (set) set->count = 0;
}
