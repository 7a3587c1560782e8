/* Walks the tree once for each group of neighbours, whose lanes then share one list of quadrupoles and one of
 * single sources. A cell is opened until its error is a small part of the group's acceleration. */
#include "core/tree/build.h"

enum { GROUP_SIZE = 48, PATCH_SIZE = 2048, WALKED_AT_A_TIME = 64, LISTED_CELLS = 256, LISTED_POINTS = 512 };
enum { POTENTIAL = 3, SUMS, BODIES_WORTH_A_THREAD = 512, DELIVERED_AT_A_TIME = 8192 };

/* A group is summed again if its acceleration turns out to be less than this part of the guess. */
#define LEAST_OF_GUESS 0.6

typedef enum { CELLS, POINTS, OWN_POINTS } list_kind;

/* What one thread needs. */
typedef struct {
    kdk_scalar x[3][GROUP_SIZE], sums[SUMS][GROUP_SIZE];
    size_t count, cell_count, point_count;
    kdk_scalar softening2;
    bool wants_potential;
    const cell *cells[LISTED_CELLS + WALKED_AT_A_TIME];
    point points[LISTED_POINTS + LEAF_SIZE * WALKED_AT_A_TIME];
    uint32_t stack[(MOST_DEPTH + 2) * WALKED_AT_A_TIME];
} group;

/* The start of the memory. The particles and their sums are those of the last call. */
typedef struct {
    size_t count;
    double softening, accuracy;
    bool has_potential;
} last_sum;

typedef struct {
    builder tree;
    const tree_sum *request;
    kdk_scalar *sums; /* for each particle three axes, and after all those its potential */
    uint32_t *patches, patch_count;
    group *groups;
    atomic_size_t next;
} job;

static size_t lay_out(job *self, char *memory, size_t count, int threads)
{
    void *parts[5];
    const size_t sizes[] = {(count + LEAF_SIZE) * sizeof(particle), (SUMS * count + 2) * sizeof(kdk_scalar),
                            count * sizeof(uint32_t), (size_t)threads * sizeof(group),
                            most_cells(count, threads) * sizeof(cell)};
    size_t bytes = 64;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; bytes += round_up(sizes[i++], 64))
        parts[i] = memory ? memory + bytes : NULL;
    *self = (job){{.particles = parts[0], .cells = parts[4]},
                  .sums = parts[1],
                  .patches = parts[2],
                  .groups = parts[3]};
    return bytes;
}

static size_t bytes_for(size_t count, int threads)
{
    job unused;
    return lay_out(&unused, NULL, count, threads);
}

/* ---- The lists, in lanes ---- */

KDK_INLINE kdk_real offset_to(kdk_real d[3], const point *source, const kdk_real x[3], kdk_real softening2)
{
    FOR_THREE(k) d[k] = source->x[k] - x[k];
    return kdk_fma(d[2], d[2], kdk_fma(d[1], d[1], kdk_fma(d[0], d[0], softening2)));
}

/* Bodies at one point do not pull each other. */
KDK_INLINE kdk_real inverse_of(kdk_real r2)
{
    return (kdk_real)((kdk_mask)(1 / r2) & (r2 > KDK_TINY));
}

/* With `is_own` the points are the group's. */
KDK_INLINE void add_points(const group *self, size_t i, const kdk_real x[3], kdk_real sums[SUMS], bool is_own,
                           bool wants_potential)
{
    const kdk_real softening2 = kdk_splat(self->softening2);
    for (size_t j = 0; j < self->point_count; j++) {
        kdk_real d[3];
        const kdk_real inverse2 = inverse_of(offset_to(d, &self->points[j], x, softening2));
        const kdk_real potential = self->points[j].gm * kdk_sqrt(inverse2);
        FOR_THREE(k) sums[k] = kdk_fma(potential * inverse2, d[k], sums[k]);
        if (!wants_potential) continue;
        const kdk_mask is_self = is_own ? lanes_below(j + 1, i) & ~lanes_below(j, i) : (kdk_mask){0};
        sums[POTENTIAL] -= kdk_select(is_self, kdk_splat(0), potential);
    }
}

KDK_INLINE void add_quadrupole(const cell *source, const kdk_real x[3], kdk_real inverse2, kdk_real potential,
                               kdk_real sums[SUMS], bool wants_potential)
{
    const kdk_scalar *q = source->q;
    kdk_real d[3], u[3];
    FOR_THREE(k) u[k] = (d[k] = source->center.x[k] - x[k]) * inverse2;
#define ROW(a, b, c) kdk_fma(kdk_splat(q[c]), u[2], kdk_fma(kdk_splat(q[b]), u[1], q[a] * u[0]))
    const kdk_real qu[] = {ROW(0, 3, 4), ROW(3, 1, 5), ROW(4, 5, 2)};
#undef ROW
    const kdk_real uqu = kdk_fma(u[2], qu[2], kdk_fma(u[1], qu[1], u[0] * qu[0]));
    const kdk_real trace = kdk_splat(source->trace);
    const kdk_real radial = kdk_fma(kdk_splat(KDK_C(2.5)), uqu, kdk_fma(trace, inverse2, kdk_splat(1)));
    FOR_THREE(k) sums[k] = kdk_fma(potential * inverse2, kdk_fma(radial, d[k], -qu[k]), sums[k]);
    if (wants_potential) sums[POTENTIAL] -= potential * (1 + (0.5 * uqu + trace * inverse2 * KDK_C(1.0 / 3)));
}

/* The roots are taken some cells ahead, so that the divider and the multipliers work side by side. */
KDK_INLINE void add_cells(const group *self, const kdk_real x[3], kdk_real sums[SUMS], bool wants_potential)
{
    enum { AHEAD = 8 };
    const kdk_real softening2 = kdk_splat(self->softening2);
    kdk_real d[3], inverses2[AHEAD], potentials[AHEAD];
    for (size_t j = 0, count = self->cell_count; j < count + AHEAD; j++) {
        const size_t slot = j % AHEAD;
        if (j >= AHEAD)
            add_quadrupole(self->cells[j - AHEAD], x, inverses2[slot], potentials[slot], sums,
                           wants_potential);
        if (j >= count) continue;
        inverses2[slot] = inverse_of(offset_to(d, &self->cells[j]->center, x, softening2));
        potentials[slot] = self->cells[j]->center.gm * kdk_sqrt(inverses2[slot]);
    }
}

KDK_INLINE void add_in_lanes(group *self, list_kind kind, bool wants_potential)
{
    FOR_LANES(i, self->count) {
        kdk_real x[3], sums[SUMS] = {0};
        FOR_THREE(k) x[k] = kdk_load(self->x[k], i);
        if (kind == CELLS)
            add_cells(self, x, sums, wants_potential);
        else
            add_points(self, i, x, sums, kind == OWN_POINTS, wants_potential);
        FOR_THREE(k) kdk_store(self->sums[k], i, kdk_load(self->sums[k], i) + sums[k]);
        kdk_store(self->sums[POTENTIAL], i, kdk_load(self->sums[POTENTIAL], i) + sums[POTENTIAL]);
    }
}

/* Empties the list. */
KDK_INLINE void add_list(group *self, list_kind kind)
{
    if (self->wants_potential)
        add_in_lanes(self, kind, true);
    else
        add_in_lanes(self, kind, false);
    *(kind == CELLS ? &self->cell_count : &self->point_count) = 0;
}

/* ---- The walk ---- */

KDK_INLINE kdk_scalar gap(kdk_scalar x, kdk_scalar low, kdk_scalar high)
{
    const kdk_scalar above = x > low ? x : low, nearest = above < high ? above : high;
    return x - nearest;
}

/* Cells are taken in batches, and sorted into the lists without a branch. A cell's error is held below 1 /
 * strictness^2.5. */
static void walk(group *self, const builder *tree, const cell *own, bounds box, kdk_scalar strictness)
{
    const cell *const cells = tree->cells;
    const uint32_t first = own->first;
    const kdk_scalar softening2 = self->softening2;
    uint32_t batch[WALKED_AT_A_TIME], *top = self->stack;
    if (cells[SOURCES].count && own != cells + SOURCES) *top++ = SOURCES;
    while (top > self->stack) {
        const size_t count = smaller((size_t)(top - self->stack), WALKED_AT_A_TIME);
        memcpy(batch, top -= count, sizeof batch);
        const cell **far = self->cells + self->cell_count, *near[WALKED_AT_A_TIME], **next_near = near;
        for (size_t i = 0; i < count; i++) {
            const cell *each = cells + batch[i];
            kdk_scalar d[3];
            FOR_THREE(k) d[k] = gap(each->center.x[k], box.low[k], box.high[k]);
            const kdk_scalar d2 = (d[0] * d[0] + d[1] * d[1]) + (d[2] * d[2] + softening2);
            const kdk_scalar reach2 = each->reach2 * strictness;
            const bool is_far = (d2 >= (reach2 > each->nearest2 ? reach2 : each->nearest2)) &
                                (first - each->first >= each->count);
            const uint32_t children = each != own ? each->children : 0;
            *far = *next_near = each;
            top[0] = children, top[1] = children + 1;
            far += is_far;
            next_near += !is_far & !each->children & (each != own);
            top += 2 * (size_t)(!is_far & (children != 0));
        }
        point *points = self->points + self->point_count;
        for (const cell **leaf = near; leaf < next_near; points += (*leaf++)->count) {
            const particle *from = tree->particles + (*leaf)->first;
#pragma GCC unroll 16
            for (int i = 0; i < LEAF_SIZE; i++) points[i] = from[i].at;
        }
        self->cell_count = (size_t)(far - self->cells);
        self->point_count = (size_t)(points - self->points);
        if (self->cell_count >= LISTED_CELLS || top == self->stack) add_list(self, CELLS);
        if (self->point_count >= LISTED_POINTS || top == self->stack) add_list(self, POINTS);
    }
}

/* The acceleration that gives the rms of the group's relative errors. Bodies that feel nothing have none. */
static double typical_pull(const group *self)
{
    double sum = 0;
    for (size_t i = 0; i < self->count; i++) {
        double a2 = 0;
        FOR_THREE(k) a2 += (double)self->sums[k][i] * self->sums[k][i];
        sum += a2 > 0 ? 1 / a2 : 0;
    }
    return sqrt((double)self->count / sum);
}

/* Of one cell's bound, as a part of the acceleration. It is fitted to measured errors: those of more cells
 * add up as a random walk, and those of a line of bodies all point one way. */
static double allowed_error(double accuracy)
{
    return accuracy * fmin(85 * sqrt(accuracy), 2);
}

/* Takes a guess of the group's acceleration, and gives what it found. */
static double sum_group(const job *all, group *self, const cell *own, double guess)
{
    enum { MOST_TRIES = 4 };
    const particle *members = all->tree.particles + own->first;
    const bounds box = bounds_of(members, own->count);
    const double allowed = allowed_error(all->request->accuracy);
    self->count = own->count;
    for (size_t i = 0; i < GROUP_SIZE; i++)
        FOR_THREE(k) self->x[k][i] = members[i < own->count ? i : 0].at.x[k];
    double found = guess;
    for (int tries = 0; tries == 0 || (tries < MOST_TRIES && found < LEAST_OF_GUESS * guess); tries++) {
        guess = found;
        memset(self->sums, 0, sizeof self->sums);
        walk(self, &all->tree, own, box, KDK_C(1 / rough_power(allowed * guess)));
        for (; members->at.gm != 0 && self->point_count < own->count; self->point_count++)
            self->points[self->point_count] = members[self->point_count].at;
        add_list(self, OWN_POINTS);
        found = typical_pull(self);
    }
    for (size_t i = 0; i < own->count; i++) {
        FOR_THREE(k) all->sums[3 * (own->first + i) + (size_t)k] = self->sums[k][i];
        if (self->wants_potential)
            all->sums[3 * all->request->count + own->first + i] = self->sums[POTENTIAL][i];
    }
    return found;
}

/* Each group's acceleration is the guess for the next. */
/* NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it */
static double sum_patch(const job *all, group *self, const cell *whole, double guess)
{
    if (whole->count <= GROUP_SIZE) return sum_group(all, self, whole, guess);
    const cell *children = all->tree.cells + whole->children;
    return sum_patch(all, self, children + 1, sum_patch(all, self, children, guess));
}

/* NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it */
static void list_patches(job *self, uint32_t place, uint32_t largest)
{
    const cell *whole = self->tree.cells + place;
    if (whole->count && whole->count <= largest) self->patches[self->patch_count++] = place;
    for (uint32_t side = 0; whole->count > largest && side < 2; side++)
        list_patches(self, whole->children + side, largest);
}

/* The ranks take the patches in turn. */
static void sum_patches(void *context, int worker)
{
    job *self = context;
    const tree_sum *request = self->request;
    const size_t ranks = request->ranks ? request->ranks->count : 1,
                 rank = request->ranks ? request->ranks->index : 0;
    group *own = self->groups + worker;
    own->cell_count = own->point_count = 0;
    own->softening2 = KDK_C(request->softening * request->softening);
    own->wants_potential = request->wants_potential;
    for (size_t patch; (patch = atomic_fetch_add(&self->next, 1) * ranks + rank) < self->patch_count;)
        sum_patch(self, own, self->tree.cells + self->patches[patch], INFINITY);
}

/* ---- Bodies in, and sums out ---- */

KDK_INLINE point point_of(const tree_sum *request, size_t body)
{
    point at = {.gm = ((const kdk_scalar *)request->gm)[body]};
    FOR_THREE(k) at.x[k] = k < request->axes ? ((const kdk_scalar *)request->x[k])[body] : 0;
    return at;
}

/* Sources come first, and bodies that are not finite last, where they are in no cell. */
static void take_bodies(job *self)
{
    const tree_sum *request = self->request;
    uint32_t ends[ROOTS + 1], next = 0;
    for (int kind = 0; kind <= ROOTS; ends[kind++] = next)
        for (uint32_t body = 0; body < request->count && next < request->count; body++) {
            const point at = point_of(request, body);
            const bool is_finite = at.x[0] * 0 + at.x[1] * 0 + at.x[2] * 0 == 0;
            self->tree.particles[next] = (particle){at, body};
            next += kind == (!is_finite ? ROOTS : at.gm == 0 ? MASSLESS : SOURCES);
        }
    self->tree.cells[SOURCES] = (cell){.count = ends[SOURCES]};
    self->tree.cells[MASSLESS] = (cell){.first = ends[SOURCES], .count = ends[MASSLESS] - ends[SOURCES]};
}

/* A method's last sum is often its next call's first. */
static bool is_unchanged(const job *self, const last_sum *last)
{
    const tree_sum *request = self->request;
    if (last->count != request->count || last->softening != request->softening ||
        last->accuracy != request->accuracy || request->wants_potential > last->has_potential)
        return false;
    for (const particle *each = self->tree.particles; each < self->tree.particles + request->count; each++) {
        const point now = point_of(request, each->index);
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it is the bits that must be the same */
        if (memcmp(&now, &each->at, sizeof now) != 0) return false;
    }
    return true;
}

static void deliver(void *context, int worker)
{
    (void)worker;
    job *self = context;
    const tree_sum *request = self->request;
    const size_t count = request->count, step = request->wants_potential ? 1 : 3;
    const kdk_scalar *sums = self->sums + (request->wants_potential ? 3 * count : 0);
    for (size_t first; (first = atomic_fetch_add(&self->next, DELIVERED_AT_A_TIME)) < count;)
        for (size_t k = 0; k < smaller(step, (size_t)request->axes); k++)
            for (size_t i = first; i < smaller(first + DELIVERED_AT_A_TIME, count); i++) {
                kdk_scalar *out = (kdk_scalar *)request->out[k] + self->tree.particles[i].index;
                *out = request->adds ? *out + sums[step * i + k] : sums[step * i + k];
            }
}

/* Each rank has zeros where another has summed, so adding their bits joins them. False if one has failed. */
static bool join_ranks(const job *self, size_t words)
{
    const kdk_sharing *ranks = self->request->ranks;
    for (size_t first = 0, most = 1 << 24; first < words; first += most)
        if (ranks->sum(ranks->context, (uint64_t *)self->sums + first, (int)smaller(most, words - first)))
            return false;
    return true;
}

static int sum_afresh(job *self, int threads)
{
    const tree_sum *request = self->request;
    const size_t count = request->count;
    const size_t words = ((3 + (size_t)request->wants_potential) * count * sizeof(kdk_scalar) + 7) / 8;
    take_bodies(self);
    build_tree(&self->tree, request->pool, threads);
    for (uint32_t root = 0; root < ROOTS; root++)
        list_patches(
            self, root,
            (uint32_t)smaller(larger(self->tree.cells[root].count / 64, 4 * (size_t)GROUP_SIZE), PATCH_SIZE));
    if (request->ranks) memset(self->sums, 0, 8 * words);
    const int used = kdki_pool_run(request->pool, threads, sum_patches, self);
    const bool is_whole = !request->ranks || join_ranks(self, words);
    const cell *last = self->tree.cells + MASSLESS;
    for (size_t i = is_whole ? last->first + last->count : 0; i < count; i++)
        self->sums[3 * i] = self->sums[3 * i + 1] = self->sums[3 * i + 2] = self->sums[3 * count + i] = NAN;
    return used;
}

static int sum(const tree_sum *request)
{
    job self;
    lay_out(&self, request->memory, request->count, request->threads);
    self.request = request;
    last_sum *last = request->memory;
    int threads = (int)smaller((size_t)request->threads, request->count / BODIES_WORTH_A_THREAD + 1),
        used = 1;
    if (!is_unchanged(&self, last)) {
        used = sum_afresh(&self, threads);
        *last = (last_sum){request->count, request->softening, request->accuracy, request->wants_potential};
    }
    self.next = 0;
    kdki_pool_run(request->pool, request->count > DELIVERED_AT_A_TIME ? threads : 1, deliver, &self);
    return used;
}

const tree_kernels VARIANT(kdki_tree_kernels) = {bytes_for, sum};
