/* Sorts bodies into a binary tree. A cell is halved across the longest side of the box that just holds its
 * bodies, so an outlier costs one level however far it is. Nothing here depends on the lanes. */
#pragma once

#include "core/base/lane_source.h"
#include "core/base/memory.h"
#include "core/tree/tree.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { LEAF_SIZE = 8, CELLS_AT_A_TIME = 256, MOST_TASKS = 4096, SMALLEST_TASK = 2048 };
/* Past the first depth a cell is cut at one of its bodies, and past the second just by their order. */
enum { HALVING_DEPTH = 64, CUTTING_DEPTH = 128, MOST_DEPTH = CUTTING_DEPTH + 32 };
enum { SOURCES, MASSLESS, ROOTS };

typedef struct {
    kdk_scalar x[3], gm;
} point;

typedef struct {
    point at;
    uint32_t index;
} particle;

typedef struct {
    point center;
    /* Squared distances: nearer than the first the series barely converges, and at the second it errs by 1.
     */
    kdk_scalar nearest2, reach2;
    uint32_t first, count, children; /* the two are neighbours; 0 in a leaf */
    kdk_scalar q[6];                 /* 3 <xx, yy, zz, xy, xz, yz> */
    kdk_scalar trace;                /* of that, times −1/2 */
    kdk_scalar radius;               /* within which its bodies lie */
} cell;

typedef struct {
    kdk_scalar low[3], high[3];
} bounds;

typedef struct {
    particle *particles;
    cell *cells;
    atomic_uint cell_count;
    /* Large cells are cut a level at a time, and the threads take each as a task. */
    atomic_uint task_count, next_task;
    uint32_t level_end, depth, largest_whole;
} builder;

/* x^0.4 within 4%, by the bits: libm's would differ between machines. */
static inline double rough_power(double x)
{
    const int64_t one = 0x3ff0000000000000;
    int64_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits = one + ((bits & INT64_MAX) - one) / 5 * 2;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline bounds bounds_of(const particle *first, uint32_t count)
{
    bounds box;
    FOR_THREE(k) box.low[k] = box.high[k] = first->at.x[k];
    for (const particle *each = first + 1; each < first + count; each++) {
        FOR_THREE(k) {
            box.low[k] = box.low[k] < each->at.x[k] ? box.low[k] : each->at.x[k];
            box.high[k] = box.high[k] > each->at.x[k] ? box.high[k] : each->at.x[k];
        }
    }
    return box;
}

/* Gives how many now come first. It takes no branch on the bodies. */
static uint32_t partition(particle *all, uint32_t count, int axis, kdk_scalar cut)
{
    particle *next = all;
    for (particle *each = all; each < all + count; each++) {
        const bool is_lower = each->at.x[axis] <= cut;
        const particle held = *each;
        *each = *next;
        *next = held;
        next += is_lower;
    }
    return (uint32_t)(next - all);
}

static void divide(builder *self, cell *whole, uint32_t depth, uint32_t children)
{
    particle *own = self->particles + whole->first;
    const bounds box = bounds_of(own, whole->count);
    int axis = 0;
    for (int k = 1; k < 3; k++) axis = box.high[k] - box.low[k] > box.high[axis] - box.low[axis] ? k : axis;
    const kdk_scalar cut =
        depth < HALVING_DEPTH ? box.low[axis] / 2 + box.high[axis] / 2 : own[whole->count / 2].at.x[axis];
    uint32_t lower = depth < CUTTING_DEPTH ? partition(own, whole->count, axis, cut) : 0;
    if (lower == 0 || lower == whole->count) lower = whole->count / 2;
    whole->children = children;
    self->cells[children] = (cell){.first = whole->first, .count = lower};
    self->cells[children + 1] = (cell){.first = whole->first + lower, .count = whole->count - lower};
    /* The box waits here until the moments are known. */
    FOR_THREE(k) {
        whole->q[k] = box.low[k];
        whole->q[3 + k] = box.high[k];
    }
}

/* Sums over points, or over cells. They are taken from the first one, so that bodies at one point have their
 * centre exactly there. */
static inline void find_moments(cell *whole, const void *parts, size_t count, size_t size, bool are_cells)
{
#define PART(i) ((const point *)((const char *)parts + (i)*size))
    double gm = 0, shift[3] = {0}, q[6] = {0}, furthest = 0, corner2 = 0;
    for (size_t i = 0; i < count; i++) {
        gm += PART(i)->gm;
        FOR_THREE(k) shift[k] += PART(i)->gm * ((double)PART(i)->x[k] - PART(0)->x[k]);
    }
    const double per_gm = 1 / gm;
    FOR_THREE(k) whole->center.x[k] = KDK_C(PART(0)->x[k] + shift[k] * per_gm);
    for (size_t i = 0; i < count; i++) {
        const double share = PART(i)->gm * per_gm;
        double y[3];
        FOR_THREE(k) y[k] = (double)PART(i)->x[k] - whole->center.x[k];
        const double own[] = {y[0] * y[0], y[1] * y[1], y[2] * y[2], y[0] * y[1], y[0] * y[2], y[1] * y[2]};
#pragma GCC unroll 6
        for (int k = 0; k < 6; k++)
            q[k] += share * (are_cells ? 3 * own[k] + ((const cell *)PART(i))->q[k] : 3 * own[k]);
        const double away2 = own[0] + own[1] + own[2],
                     away = are_cells ? sqrt(away2) + ((const cell *)PART(i))->radius : away2;
        furthest = furthest > away ? furthest : away;
    }
#undef PART
    for (int k = 0; are_cells && k < 3; k++) {
        const double below = whole->center.x[k] - whole->q[k], above = whole->q[3 + k] - whole->center.x[k];
        corner2 += below > above ? below * below : above * above;
    }
    const double radius2 = !are_cells                      ? furthest
                           : corner2 < furthest * furthest ? corner2
                                                           : furthest * furthest;
    const double radius = sqrt(radius2);
    whole->center.gm = KDK_C(gm);
    whole->radius = KDK_C(radius);
    /* No distance is beyond a NaN, so moments that overflow are never used. */
    whole->nearest2 = KDK_C(1.3 * radius2) + KDK_C(4 * radius2) * 0;
    /* The first term that is left out is about gm <|y|³> / d⁵. */
    whole->reach2 = KDK_C(rough_power(gm * (q[0] + q[1] + q[2]) * radius));
    for (int k = 0; k < 6; k++) whole->q[k] = KDK_C(q[k]);
    whole->trace = KDK_C(-0.5 * (q[0] + q[1] + q[2]));
}

static void join_children(const builder *self, cell *whole)
{
    if (whole->first < self->cells[SOURCES].count)
        find_moments(whole, self->cells + whole->children, 2, sizeof(cell), true);
}

/* `next` is in the block of cells that this thread has claimed. */
/* NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it */
static void build_whole(builder *self, cell *whole, uint32_t depth, uint32_t *next)
{
    if (whole->count <= LEAF_SIZE) {
        if (whole->count && whole->first < self->cells[SOURCES].count)
            find_moments(whole, self->particles + whole->first, whole->count, sizeof(particle), false);
        return;
    }
    if (*next % CELLS_AT_A_TIME == 0) *next = atomic_fetch_add(&self->cell_count, CELLS_AT_A_TIME);
    divide(self, whole, depth, *next);
    *next += 2;
    for (uint32_t side = 0; side < 2; side++)
        build_whole(self, self->cells + whole->children + side, depth + 1, next);
    join_children(self, whole);
}

/* The cells that are tasks come first, level after level. */
static void build_level(void *context, int worker)
{
    (void)worker;
    builder *self = context;
    for (uint32_t task, next = 0; (task = atomic_fetch_add(&self->next_task, 1)) < self->level_end;) {
        cell *whole = self->cells + task;
        if (whole->count > self->largest_whole)
            divide(self, whole, self->depth, atomic_fetch_add(&self->task_count, 2));
        else
            build_whole(self, whole, self->depth, &next);
    }
}

/* Each thread may leave a block nearly unused at each level. */
static size_t most_cells(size_t count, int threads)
{
    return 2 * count + MOST_TASKS + smaller((size_t)threads * (MOST_DEPTH + 1), MOST_TASKS) * CELLS_AT_A_TIME;
}

/* The roots have their ranges of particles. */
static void build_tree(builder *self, pool **pool, int threads)
{
    const size_t count = self->cells[SOURCES].count + self->cells[MASSLESS].count;
    self->largest_whole = (uint32_t)larger(count / (16 * (size_t)threads), SMALLEST_TASK);
    self->task_count = ROOTS;
    self->cell_count = MOST_TASKS;
    for (self->depth = self->level_end = 0; self->level_end < self->task_count; self->depth++) {
        const uint32_t tasks = self->task_count - self->level_end;
        self->next_task = self->level_end;
        self->level_end += tasks;
        if (self->level_end + 2 * tasks > MOST_TASKS) self->largest_whole = UINT32_MAX;
        kdki_pool_run(pool, (int)smaller((size_t)threads, tasks), build_level, self);
    }
    for (uint32_t task = self->level_end; task--;)
        if (self->cells[task].children && self->cells[task].children < MOST_TASKS)
            join_children(self, self->cells + task);
}
