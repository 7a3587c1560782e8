/* The kernels of a law. kickdrift-cc compiles this after the law, once for each backend and width. */
#include "law_loop.h"

/* The shape of a stage, as constants where a loop is instantiated for it. No kicks means: only evaluate. */
typedef struct {
    uint32_t kicks, drifts;
} kdk_shape;

/* Gives x·v from before the drift, which is NaN if any part is. Where that is unused it is dead code. */
KDK_INLINE kdk_real kdk_finish(const kdk_loop *loop, kdk_shape shape, const kdk_real *value, size_t i)
{
    kdk_real x_dot_v = kdk_splat(0);
    KDK_FOR_AXES(axis) {
        if (axis >= loop->dimension) break;
        /* A sum over sources starts at +0, which changes a first term of −0. */
        kdk_real first = KDK_IS_PAIR_LAW ? 0 + value[axis] : value[axis];
        kdk_real a = loop->add ? kdk_load(loop->out[axis], i) + value[axis] : first;
        if (shape.kicks == 0) {
            kdk_store(loop->out[axis], i, a);
            continue;
        }
        kdk_real v = kdk_add_times(kdk_load(loop->v[axis], i), a * loop->kick, shape.kicks);
        kdk_store(loop->v[axis], i, v);
        kdk_real x = kdk_load(loop->x[axis], i);
        if (shape.drifts) kdk_store(loop->x[axis], i, kdk_add_times(x, v * loop->drift, shape.drifts));
        x_dot_v = axis ? kdk_fma(x, v, x_dot_v) : x * v;
    }
    return x_dot_v;
}

/* Spread through the loop, the next tile's trip from memory hides behind this one's arithmetic. */
KDK_INLINE void kdk_prefetch(const kdk_tile *tile, size_t i, size_t count)
{
    enum { PER_LINE = 64 / KDK_WIDTH };
    if (tile->upcoming_count == 0) return;
    const size_t end = (i + count) >> tile->upcoming_shift;
    for (size_t at = ((i >> tile->upcoming_shift) + PER_LINE - 1) / PER_LINE * PER_LINE; at < end;
         at += PER_LINE)
        for (size_t row = 0; row < tile->upcoming_count; row++)
            __builtin_prefetch((const kdk_scalar *)tile->upcoming[row] + tile->upcoming_first + at, 0, 3);
}

/* Any tile, one vector after another. */
static void kdk_general_loop(const kdk_tile *tile, const kdk_stage *stage)
{
    const kdk_shape shape = stage ? (kdk_shape){stage->kicks, stage->drifts} : (kdk_shape){0, 0};
    kdk_loop loop;
    kdk_loop_start(&loop, tile, 1);
    for (size_t i = 0; i < loop.count; i += KDK_LANES) {
        kdk_real a[KDK_AXES];
        kdk_prefetch(tile, i, KDK_LANES);
        kdk_law_at(&loop, NULL, a, i);
        if (stage)
            loop.kick = kdk_operand_lanes(stage->kick, i, 1),
            loop.drift = kdk_operand_lanes(stage->drift, i, 1);
        kdk_finish(&loop, shape, a, i);
    }
}

/* A step is one long chain: a root, a division, the kick, the drift. Issued in that order, the operations
 * that wait fill the CPU's scheduler and starve the rest. So three groups of vectors are in flight, and one
 * turn finishes a vector of the first, evaluates the law for the second, and starts the root for the third.
 */
enum {
    KDK_GROUP_VECTORS = KDK_AXES <= 3 && KDK_LANES > 1 ? 4 : 1,
    KDK_GROUP = KDK_GROUP_VECTORS * KDK_LANES
};

#define KDK_FOR_GROUP(k) _Pragma("GCC unroll 4") for (size_t k = 0; k < KDK_GROUP_VECTORS; k++)

typedef struct {
    kdk_loop loop;
    kdk_real a[KDK_GROUP_VECTORS][KDK_AXES], root[KDK_GROUP_VECTORS];
} kdk_pipeline;

/* Evaluates the law for vector k of the group at i, and starts the root for its place in the next group. */
KDK_INLINE void kdk_feed(kdk_pipeline *pipe, size_t i, size_t k)
{
    size_t next = i + KDK_GROUP < pipe->loop.count ? i + KDK_GROUP : i;
    kdk_law_at(&pipe->loop, &(kdk_early_root){KDK_ROOT_READY, pipe->root[k]}, pipe->a[k], i + k * KDK_LANES);
    pipe->root[k] = kdk_root_at(&pipe->loop, next + k * KDK_LANES);
    __asm__ volatile("" ::: "memory"); /* or the compiler would undo the order */
}

KDK_INLINE void kdk_turn(kdk_pipeline *pipe, kdk_shape shape, uint32_t add, kdk_real *sum)
{
    pipe->loop.add = add;
    for (size_t i = KDK_GROUP; i < pipe->loop.count; i += KDK_GROUP) {
        kdk_prefetch(pipe->loop.tile, i, KDK_GROUP);
        KDK_FOR_GROUP(k) {
            kdk_real x_dot_v = kdk_finish(&pipe->loop, shape, pipe->a[k], i - KDK_GROUP + k * KDK_LANES);
            if (sum) *sum += x_dot_v;
            kdk_feed(pipe, i, k);
        }
    }
}

KDK_INLINE size_t kdk_last_group(const kdk_loop *loop)
{
    return (loop->count - 1) / KDK_GROUP * KDK_GROUP;
}

/* A kick with no drift ends a stretch. Looking for NaNs while it waits on the law spares the host a pass. */
KDK_INLINE void kdk_closing_turn(kdk_pipeline *pipe, uint32_t add)
{
    kdk_real sum = kdk_splat(0);
    kdk_turn(pipe, (kdk_shape){1, 0}, add, &sum);
    if (!kdk_any(kdk_is_nan(sum))) *pipe->loop.tile->nan_free = kdk_last_group(&pipe->loop);
}

KDK_INLINE void kdk_pipelined_loop(const kdk_tile *tile, const kdk_stage *stage, kdk_shape shape)
{
    kdk_pipeline pipe;
    kdk_loop_start(&pipe.loop, tile, 0);
    if (shape.kicks)
        pipe.loop.kick = kdk_operand_lanes(stage->kick, 0, 0),
        pipe.loop.drift = kdk_operand_lanes(stage->drift, 0, 0);
    KDK_FOR_GROUP(k) pipe.root[k] = kdk_root_at(&pipe.loop, k * KDK_LANES);
    kdk_prefetch(tile, 0, KDK_GROUP);
    KDK_FOR_GROUP(k) kdk_feed(&pipe, 0, k);

    /* Testing the shape at each vector would cost a light law a quarter of its speed. */
    const uint32_t add = KDK_IS_PAIR_LAW;
    const int is_usual = tile->add == add && KDK_LANES > 1;
    if (is_usual && shape.kicks == 0)
        kdk_turn(&pipe, (kdk_shape){0, 0}, add, NULL);
    else if (KDK_LANES > 1 && shape.kicks == 0)
        kdk_turn(&pipe, (kdk_shape){0, 0}, !add, NULL);
    else if (is_usual && shape.kicks == 2 && shape.drifts == 1)
        kdk_turn(&pipe, (kdk_shape){2, 1}, add, NULL);
    else if (is_usual && shape.kicks == 1 && shape.drifts == 1)
        kdk_turn(&pipe, (kdk_shape){1, 1}, add, NULL);
    else if (is_usual && shape.kicks == 1 && shape.drifts == 2)
        kdk_turn(&pipe, (kdk_shape){1, 2}, add, NULL);
    else if (is_usual && shape.kicks == 1 && shape.drifts == 0)
        kdk_closing_turn(&pipe, add);
    else
        kdk_turn(&pipe, shape, tile->add, NULL);

    const size_t last = kdk_last_group(&pipe.loop);
    KDK_FOR_GROUP(k) kdk_finish(&pipe.loop, shape, pipe.a[k], last + k * KDK_LANES);
}

static int kdk_suits_pipeline(const kdk_tile *tile)
{
    return !tile->any_per_body && tile->dimension == KDK_AXES && tile->count > KDK_GROUP / 2;
}

static void kdk_evaluate(const kdk_tile *tile)
{
    if (kdk_suits_pipeline(tile))
        kdk_pipelined_loop(tile, NULL, (kdk_shape){0, 0});
    else
        kdk_general_loop(tile, NULL);
}

static void kdk_fused(const kdk_tile *tile, const kdk_stage *stage)
{
    const kdk_shape shape = {1 + (stage->kicks > 1), stage->drifts};
    uint64_t repeats = stage->repeats;
    if (kdk_suits_pipeline(tile)) {
        do kdk_pipelined_loop(tile, stage, shape);
        while (repeats--);
    } else {
        do kdk_general_loop(tile, stage);
        while (repeats--);
    }
}

static void kdk_potential(const kdk_tile *tile)
{
    kdk_loop loop;
    kdk_loop_start(&loop, tile, 1);
    for (size_t i = 0; i < loop.count; i += KDK_LANES) {
        kdk_real value[KDK_AXES], unused[3];
        kdk_value_at(&loop, NULL, 1, value, unused, i);
        kdk_store(loop.out[0], i, kdk_load(loop.out[0], i) + value[0]);
    }
}

/* A pair law takes its sources one after another, in index order, through the kernels above. */
KDK_INLINE void kdk_choose_source(kdk_tile *one, const kdk_tile *tile, size_t source)
{
    for (int axis = 0; axis < 3; axis++)
        one->source_x[axis] = (const kdk_scalar *)tile->source_x[axis] + source;
    one->source_strength = (const kdk_scalar *)tile->source_strength + source;
    one->upcoming_count = source ? 0 : tile->upcoming_count;
    one->add = tile->add || source > 0;
}

/* A source's term for itself is taken back. */
KDK_INLINE void kdk_add_sources(const kdk_tile *tile, size_t count, void (*kernel)(const kdk_tile *),
                                uint32_t rows)
{
    kdk_tile one = *tile;
    for (size_t source = 0; source < count; source++) {
        size_t own = source - (size_t)tile->first_source;
        uint32_t skipped = tile->first_source >= 0 && own < tile->count ? rows : 0;
        kdk_scalar before[3] = {0};
        kdk_choose_source(&one, tile, source);
        for (uint32_t row = 0; one.add && row < skipped; row++)
            before[row] = ((kdk_scalar *)tile->out[row])[own];
        kernel(&one);
        for (uint32_t row = 0; row < skipped; row++) ((kdk_scalar *)tile->out[row])[own] = before[row];
    }
}

static void kdk_pair_evaluate(const kdk_tile *tile)
{
    for (uint32_t axis = 0; !tile->add && tile->source_count == 0 && axis < tile->dimension; axis++)
        __builtin_memset(tile->out[axis], 0, tile->count * KDK_WIDTH);
    kdk_add_sources(tile, tile->source_count, kdk_evaluate, tile->dimension);
}

static void kdk_pair_potential(const kdk_tile *tile)
{
    kdk_add_sources(tile, tile->source_count, kdk_potential, 1);
}

static void kdk_pair_fused(const kdk_tile *tile, const kdk_stage *stage)
{
    kdk_tile last = *tile;
    kdk_add_sources(tile, tile->source_count - 1, kdk_evaluate, tile->dimension);
    kdk_choose_source(&last, tile, tile->source_count - 1);
    kdk_fused(&last, stage);
}

const kdk_kernels KDK_VARIANT(kdk_kernels, KDK_BACKEND, KDK_WIDTH) = {
    .backend = KDK_BACKEND_ID,
    .width = KDK_WIDTH,
    .evaluate = KDK_IS_PAIR_LAW ? kdk_pair_evaluate : kdk_evaluate,
    .potential = !KDK_LAW_HAS_POTENTIAL ? 0
                 : KDK_IS_PAIR_LAW      ? kdk_pair_potential
                                        : kdk_potential,
    .fused = KDK_IS_PAIR_LAW                             ? kdk_pair_fused
             : (int)KDK_LAW_KIND == KDK_LAW_ACCELERATION ? kdk_fused
                                                         : 0,
};
