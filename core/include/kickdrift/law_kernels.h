/* The loops around a law. kickdrift-cc compiles this after the law, once for each backend and width.
 *
 * Each loop is instantiated twice. The usual case, `general` = 0, has every axis and only shared operands,
 * so whatever the law derives from its parameters and the time is computed once, outside the loop. */

#define KDK_FOR_AXES(axis) _Pragma("GCC unroll 8") for (uint32_t axis = 0; axis < KDK_AXES; axis++)

/* A private copy of the tile, which the compiler knows that no store to an array can change. */
typedef struct {
    kdk_scalar *x[KDK_AXES], *v[KDK_AXES], *out[KDK_AXES];
    size_t count;
    uint32_t dimension, add;
    int general;
    const kdk_tile *tile;
    kdk_parameters p;
    kdk_time t;
} kdk_loop;

KDK_INLINE int kdk_is_general(const kdk_tile *tile)
{
    return tile->any_per_body || tile->dimension != KDK_AXES;
}

KDK_INLINE void kdk_load_operands(kdk_loop *loop, size_t i)
{
    const kdk_tile *tile = loop->tile;
    if (KDK_LAW_IS_BARE)
        loop->p = (kdk_parameters){0};
    else
        kdk_parameters_load(&loop->p, tile->parameters, tile->exact_parameters, i, loop->general);
    if (KDK_LAW_FLAGS & KDK_READS_TIME) {
        kdk_wide t = kdk_operand_wide(tile->time, i, loop->general);
        __builtin_memcpy(&loop->t, &t, sizeof loop->t);
    }
}

KDK_INLINE void kdk_loop_start(kdk_loop *loop, const kdk_tile *tile, int general)
{
    loop->tile = tile;
    loop->general = general;
    loop->count = tile->count;
    loop->add = tile->add;
    loop->dimension = general ? tile->dimension : KDK_AXES;
    loop->t = (kdk_time){0};
    KDK_FOR_AXES(axis) {
        uint32_t present = axis < loop->dimension ? axis : 0;
        loop->x[axis] = tile->x[present];
        loop->v[axis] = tile->v[present];
        loop->out[axis] = tile->out[present];
    }
    kdk_load_operands(loop, 0);
}

KDK_INLINE void kdk_load_axes(const kdk_loop *loop, kdk_real *lanes, kdk_scalar *const *arrays, size_t i)
{
    KDK_FOR_AXES(axis) lanes[axis] = axis < loop->dimension ? kdk_load(arrays[axis], i) : kdk_splat(0);
}

/* The law, or its potential in value[0]. */
KDK_INLINE void kdk_call_law(const kdk_loop *loop, int potential, kdk_real *value, kdk_real *b,
                             const kdk_real *x, const kdk_real *v)
{
    KDK_FOR_AXES(axis) value[axis] = kdk_splat(0);
#if KDK_LAW_HAS_POTENTIAL
    if (potential) value[0] = kdk_law_potential(x, loop->t, loop->p);
#endif
    if (!potential) kdk_law(value, b, x, (kdk_velocity)v, loop->t, loop->p);
}

KDK_INLINE void kdk_add_source(kdk_loop *loop, int potential, kdk_real *sum, const kdk_real *x, size_t source,
                               int own_lane)
{
    const kdk_tile *tile = loop->tile;
    kdk_real d[KDK_AXES], term[KDK_AXES], unused[3];
    KDK_FOR_AXES(axis) d[axis] = ((const kdk_scalar *)tile->source_x[axis % 3])[source] - x[axis];
    *(kdk_real *)&loop->p = kdk_splat(((const kdk_scalar *)tile->source_strength)[source]);
    kdk_call_law(loop, potential, term, unused, d, d);
    kdk_mask itself = {0};
    if (own_lane >= 0) itself[own_lane] = -1;
    KDK_FOR_AXES(axis)
        sum[axis] =
            own_lane >= 0 ? kdk_select(itself, sum[axis], sum[axis] + term[axis]) : sum[axis] + term[axis];
}

/* In index order, each body skipping itself. */
KDK_INLINE void kdk_sum_sources(kdk_loop *loop, int potential, kdk_real *sum, const kdk_real *x, size_t i)
{
    size_t count = loop->tile->source_count, source = 0;
    size_t own = loop->tile->first_source < 0 ? count : (size_t)loop->tile->first_source + i;
    KDK_FOR_AXES(axis) sum[axis] = kdk_splat(0);
    for (; source < own; source++) kdk_add_source(loop, potential, sum, x, source, -1);
    for (; source < own + KDK_LANES && source < count; source++)
        kdk_add_source(loop, potential, sum, x, source, (int)(source - own));
    for (; source < count; source++) kdk_add_source(loop, potential, sum, x, source, -1);
}

KDK_INLINE void kdk_value_at(kdk_loop *loop, int potential, kdk_real *value, kdk_real *b, size_t i)
{
    kdk_real x[KDK_AXES], v[KDK_AXES];
    if (loop->general) kdk_load_operands(loop, i);
    kdk_load_axes(loop, x, loop->x, i);
    kdk_load_axes(loop, v, loop->v, i);
    if ((int)KDK_LAW_KIND == KDK_LAW_PAIR)
        kdk_sum_sources(loop, potential, value, x, i);
    else
        kdk_call_law(loop, potential, value, b, x, v);
}

/* The law plus the forces before it. */
KDK_INLINE void kdk_total_at(kdk_loop *loop, kdk_real *total, size_t i)
{
    kdk_real b[3] = {{0}};
    kdk_value_at(loop, 0, total, b, i);
    if (loop->add)
        KDK_FOR_AXES(axis)
            if (axis < loop->dimension) total[axis] = kdk_load(loop->out[axis], i) + total[axis];
    if ((int)KDK_LAW_KIND == KDK_LAW_FIELDS)
        KDK_FOR_AXES(axis)
            kdk_store(loop->tile->magnetic[axis], i, kdk_load(loop->tile->magnetic[axis], i) + b[axis % 3]);
}

KDK_INLINE void kdk_evaluate_loop(const kdk_tile *tile, int general)
{
    kdk_loop loop;
    kdk_loop_start(&loop, tile, general);
    for (size_t i = 0; i < loop.count; i += KDK_LANES) {
        kdk_real total[KDK_AXES];
        kdk_total_at(&loop, total, i);
        KDK_FOR_AXES(axis)
            if (axis < loop.dimension) kdk_store(loop.out[axis], i, total[axis]);
    }
}

static void kdk_evaluate(const kdk_tile *tile)
{
    if (kdk_is_general(tile))
        kdk_evaluate_loop(tile, 1);
    else
        kdk_evaluate_loop(tile, 0);
}

static void kdk_potential(const kdk_tile *tile)
{
    kdk_loop loop;
    kdk_loop_start(&loop, tile, 1);
    for (size_t i = 0; i < loop.count; i += KDK_LANES) {
        kdk_real value[KDK_AXES], unused[3];
        kdk_value_at(&loop, 1, value, unused, i);
        kdk_store(loop.out[0], i, kdk_load(loop.out[0], i) + value[0]);
    }
}

KDK_INLINE void kdk_fused_loop(const kdk_tile *tile, kdk_stage stage, int general)
{
    kdk_loop loop;
    kdk_loop_start(&loop, tile, general);
    kdk_real kick = kdk_operand_lanes(stage.kick, 0, 0), drift = kdk_operand_lanes(stage.drift, 0, 0);
    for (size_t i = 0; i < loop.count; i += KDK_LANES) {
        kdk_real a[KDK_AXES];
        kdk_total_at(&loop, a, i);
        if (general) kick = kdk_operand_lanes(stage.kick, i, 1), drift = kdk_operand_lanes(stage.drift, i, 1);
        KDK_FOR_AXES(axis) {
            if (axis >= loop.dimension) break;
            kdk_real v = kdk_add_times(kdk_load(loop.v[axis], i), a[axis] * kick, stage.kicks);
            kdk_store(loop.v[axis], i, v);
            kdk_store(loop.x[axis], i, kdk_add_times(kdk_load(loop.x[axis], i), v * drift, stage.drifts));
        }
    }
}

static void kdk_fused(const kdk_tile *tile, const kdk_stage *stage)
{
    if (kdk_is_general(tile))
        kdk_fused_loop(tile, *stage, 1);
    else
        kdk_fused_loop(tile, *stage, 0);
}

const kdk_kernels KDK_VARIANT(kdk_kernels, KDK_BACKEND, KDK_WIDTH) = {
    .backend = KDK_BACKEND_ID,
    .width = KDK_WIDTH,
    .evaluate = kdk_evaluate,
    .potential = KDK_LAW_HAS_POTENTIAL ? kdk_potential : 0,
    .fused = (int)KDK_LAW_KIND == KDK_LAW_ACCELERATION ? kdk_fused : 0,
};
