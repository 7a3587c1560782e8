#include "touches.h"

#include "core/state/bodies.h"
#include "core/state/merging.h"
#include "core/state/radii.h"

#include <stdlib.h>

enum { MOST_HALVINGS = 44 };
#ifdef __wasm__
enum { HAS_RADII = 0 }; /* a browser cannot give any, and so this code is left out */
#else
enum { HAS_RADII = 1 };
#endif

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
    const double third = tile->touches->dt == 0 ? 0 : value_at(step->dt.values, 0, width) / 3;
    cubic path = {0};
    for (int k = 0; k < tile->system->dimension; k++) {
        path.at[0][k] = value_at(step->start.x[k], lane, width);
        path.at[3][k] = value_at(step->end.x[k], lane, width);
        path.at[1][k] = path.at[0][k] + third * value_at(step->start.rate[k], lane, width);
        path.at[2][k] = path.at[3][k] - third * value_at(step->end.rate[k], lane, width);
        /* After a jump it is the line that leads to the end, and comes from behind the wall. */
        for (int i = 2; tile->touches->of_lane[lane].has_jumped && i--;)
            path.at[i][k] = 2 * path.at[i + 1][k] - path.at[i + 2][k];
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

static double gm_of(const tile *tile, size_t lane)
{
    return argument_of(tile->system, tile->laws->sources.term, 0, tile->laws->sources.bodies[lane]);
}

static double radius_of(const tile *tile, size_t lane)
{
    return gm_of(tile, lane) != 0 ? kdki_radii_of(tile->system)[tile->laws->sources.bodies[lane]] : 0;
}

static void try_pair(const tile *tile, const interval *step, size_t earlier, size_t later, bool follows_jump)
{
    const size_t lanes[] = {earlier, later};
    const double gm[] = {gm_of(tile, earlier), gm_of(tile, later)},
                 radii[] = {radius_of(tile, earlier), radius_of(tile, later)};
    const double dt = tile->touches->dt;
    const bool merges = tile->system->settings.merges;
    const double reach = merges ? radii[0] + radii[1] : fmax(radii[0], radii[1]);
    if (reach == 0 || (dt == 0 && (gm[0] == 0 || gm[1] == 0))) return;
    const int loser = merges ? gm[1] <= gm[0] : radii[1] <= radii[0];
    cubic own = path_of(tile, step, lanes[loser]), apart = path_of(tile, step, lanes[!loser]);
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 3; k++) apart.at[i][k] -= own.at[i][k];
    const double fraction = first_within(apart, reach, 0);
    /* A moon may well start inside a radius that is meant for comets. */
    if (fraction > 1 || (fraction == 0 && !merges && gm[loser] != 0)) return;
    touch *found = &tile->touches->of_lane[lanes[loser]];
    if (fraction > found->fraction || (fraction == found->fraction && lanes[!loser] > found->other)) return;
    found->fraction = fraction;
    found->time = tile->touches->from + fraction * dt;
    found->other = lanes[!loser];
    found->follows_jump = follows_jump;
    const cubic before = split(&own, fraction);
    for (int k = 0; k < 3; k++) {
        found->state[PART_X][k] = own.at[0][k];
        found->state[PART_V][k] =
            dt == 0 ? found->free_end[PART_V][k] : 3 * (own.at[1][k] - before.at[2][k]) / dt;
    }
}

static int compare_boxes(const void *a, const void *b)
{
    const swept_box *first = a, *second = b;
    if (first->low[0] != second->low[0]) return first->low[0] > second->low[0] ? 1 : -1;
    return (first->lane > second->lane) - (first->lane < second->lane);
}

/* Gives how many are finite, and go on. */
static size_t sweep(const tile *tile, const interval *step, bool follows_jump)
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
        count +=
            isfinite(sum * sum) && !(follows_jump && value_at(step->outcome, lane, tile->system->width) != 0);
    }
    return count;
}

/* Only boxes that overlap are tried. Their order along x finds those, and changes no result. */
static void search(const tile *tile, const interval *step, bool follows_jump)
{
    touch_set *set = tile->touches;
    const size_t count = sweep(tile, step, follows_jump);
    qsort(set->boxes, count, sizeof *set->boxes, compare_boxes);
    for (const swept_box *a = set->boxes, *end = a + count; a < end; a++)
        for (const swept_box *b = a + 1; b < end && b->low[0] <= a->high[0]; b++)
            if ((b->low[1] <= a->high[1]) & (a->low[1] <= b->high[1]) & (b->low[2] <= a->high[2]) &
                    (a->low[2] <= b->high[2]) &&
                (!follows_jump || set->of_lane[a->lane].has_jumped || set->of_lane[b->lane].has_jumped))
                try_pair(tile, step, smaller(a->lane, b->lane), larger(a->lane, b->lane), follows_jump);
    set->count = 0;
    double first = INFINITY;
    for (const touch *each = set->of_lane; each < set->of_lane + tile->count; each++) {
        set->count += each->fraction <= 1;
        if (each->fraction < first) first = each->fraction, set->first_time = each->time;
    }
}

void kdki_find_touches(const tile *tile, const interval *step)
{
    touch_set *set = tile->touches;
    set->count = 0;
    set->from = time_in(step->from, 0);
    set->dt = time_in(step->to, 0) - set->from;
    if (!HAS_RADII || (set->dt == 0 && !tile->system->settings.merges)) return;
    for (size_t lane = 0; lane < tile->count; lane++) {
        touch *each = set->of_lane + lane;
        *each = (touch){.fraction = INFINITY};
        for (int k = 0; k < tile->system->dimension; k++) {
            each->free_end[PART_X][k] = value_at(step->end.x[k], lane, tile->system->width);
            each->free_end[PART_V][k] = value_at(step->end.rate[k], lane, tile->system->width);
        }
    }
    search(tile, step, false);
}

void kdki_find_later_touches(const tile *tile, const interval *step)
{
    if (!HAS_RADII || !step->has_jumped || can_end_early(step) || tile->touches->dt == 0) return;
    for (size_t lane = 0; lane < tile->count; lane++)
        tile->touches->of_lane[lane].has_jumped = value_at(step->jumped, lane, tile->system->width) != 0;
    search(tile, step, true);
}

/* The body that has absorbed this one since the step began, or else itself. */
static size_t heir_of(const tile *tile, size_t lane)
{
    while (tile->touches->of_lane[lane].fraction < 0) lane = tile->touches->of_lane[lane].other;
    return lane;
}

static void set_state(kdk_system *system, size_t body, const double state[2][3])
{
    for (int k = 0; k < system->dimension; k++)
        for (state_part part = PART_X; part <= PART_V; part++)
            kdki_set_state_value(system, part, k, body, state[part][k]);
}

/* Takes back what stops and walls have done to the lane in this step. */
static void undo_events(const tile *tile, size_t lane)
{
    kdk_system *system = tile->system;
    const size_t body = tile->laws->sources.bodies[lane];
    const touch *own = tile->touches->of_lane + lane;
    if (own->has_jumped || is_stopped(system, body)) set_state(system, body, own->free_end);
    if (is_stopped(system, body))
        statuses_of(system)[body] = (uint8_t)kdk_body_doubt(statuses_of(system)[body]);
    tile->touches->of_lane[lane].has_jumped = false;
}

static void fold_into_box(kdk_system *system, size_t body)
{
    for (int k = 0; k < system->dimension; k++) {
        const wall limits = system->settings.limits.walls[k];
        const double x = kdki_state_value(system, PART_X, k, body), length = limits.high - limits.low;
        const double inside = fmax(fmin(x, limits.high), limits.low), kept = -system->settings.restitution;
        if (limits.kind == WALL_PERIODIC && x != inside)
            kdki_set_state_value(system, PART_X, k, body, x - floor((x - limits.low) / length) * length);
        if (limits.kind != WALL_REFLECT || x == inside) continue;
        kdki_set_state_value(system, PART_X, k, body, inside + kept * (x - inside));
        kdki_set_state_value(system, PART_V, k, body, kept * kdki_state_value(system, PART_V, k, body));
    }
}

/* An earlier merger in the step has changed one of the paths. They are now the lines that lead to the ends.
 */
static bool still_touch(const tile *tile, size_t lane, size_t other, double fraction)
{
    const size_t *bodies = tile->laws->sources.bodies;
    cubic apart = {0};
    for (int k = 0; k < tile->system->dimension; k++) {
        double gaps[2];
        for (state_part part = PART_X; part <= PART_V; part++)
            gaps[part] = kdki_state_value(tile->system, part, k, bodies[lane]) -
                         kdki_state_value(tile->system, part, k, bodies[other]);
        for (int i = 0; i < 4; i++)
            apart.at[i][k] = gaps[PART_X] - gaps[PART_V] * tile->touches->dt * (1 - fraction) * (3 - i) / 3;
    }
    return first_within(apart, radius_of(tile, lane) + radius_of(tile, other), 0) <= 1;
}

/* How long before the touch the body had stopped, in the run's direction; or -1. */
static double stopped_for(const tile *tile, size_t body, double time)
{
    if (!is_stopped(tile->system, body)) return -1;
    return (time - stop_times_of(tile->system)[body]) * copysign(1, tile->touches->dt);
}

/* A source that has collided pulls until its fixed step ends, which may be deep inside the other. */
static bool kicks_too_hard(const tile *tile, size_t lane, size_t other)
{
    const touch *all = tile->touches->of_lane;
    double gaps[2][3];
    for (state_part part = PART_X; part <= PART_V; part++)
        for (int k = 0; k < 3; k++)
            gaps[part][k] = all[lane].free_end[part][k] - all[other].free_end[part][k];
    return fabs(gm_of(tile, lane) * tile->touches->dt) >
           0.2 * dot(gaps[PART_X], gaps[PART_X]) * sqrt(dot(gaps[PART_V], gaps[PART_V]));
}

static void apply_touch(const tile *tile, size_t lane, bool is_at_end)
{
    kdk_system *system = tile->system;
    const size_t *bodies = tile->laws->sources.bodies;
    touch *all = tile->touches->of_lane;
    const touch found = all[lane];
    const size_t heir = heir_of(tile, found.other), body = bodies[lane], other = bodies[heir];
    const bool merges = system->settings.merges && gm_of(tile, lane) != 0;
    const double other_gone = stopped_for(tile, other, found.time);
    if (stopped_for(tile, body, found.time) >= 0 || heir == lane || other_gone > 0 ||
        (merges && other_gone == 0))
        return;
    if (is_at_end && (found.has_merged || all[heir].has_merged) &&
        !still_touch(tile, lane, heir, found.fraction))
        return;
    /* The survivor of a merger is tried against a boundary in its next step, but against no other stop. */
    const bool misses_stop =
        is_stopped(system, other) && kdk_body_without_doubt(statuses_of(system)[other]) != KDK_BODY_ESCAPED;
    if (is_stopped(system, body) || !found.follows_jump) undo_events(tile, lane);
    if (merges && (is_stopped(system, other) || !found.follows_jump)) undo_events(tile, heir);
    if (!merges) kdki_collide(system, body, other, found.time);
    const size_t lost = merges && kdki_merge_bodies(system, body, other, found.time) == body ? heir : lane;
    const size_t kept = lost == lane ? heir : lane;
    if (merges) all[lost].fraction = -1, all[lost].other = kept, all[kept].has_merged = true;
    if (merges && misses_stop) add_status(system, bodies[kept], KDK_BODY_ENCOUNTER);
    if (!is_at_end) return;
    if (!merges && kicks_too_hard(tile, lane, heir)) add_status(system, other, KDK_BODY_ENCOUNTER);
    if (lost == lane) set_state(system, body, found.state);
    fold_into_box(system, body);
    if (merges) fold_into_box(system, other);
}

void kdki_apply_touches(const tile *tile, double only_time)
{
    touch_set *set = tile->touches;
    if (!HAS_RADII || !set || !set->count) return;
    size_t count = set->count = 0;
    for (size_t lane = 0; lane < tile->laws->sources.count; lane++) {
        const touch *each = set->of_lane + lane;
        if (each->fraction <= 1 && (isnan(only_time) || each->time == only_time))
            set->boxes[count++] = (swept_box){{each->fraction}, .lane = lane};
    }
    qsort(set->boxes, count, sizeof *set->boxes, compare_boxes); /* into the order of time */
    for (const swept_box *next = set->boxes; next < set->boxes + count; next++)
        if (set->of_lane[next->lane].fraction >= 0) apply_touch(tile, next->lane, isnan(only_time));
}
