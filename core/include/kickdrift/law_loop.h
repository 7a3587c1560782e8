/* Calls a law on one vector of a tile. law_kernels.h builds its loops from this.
 *
 * A loop that is not `general` has every axis and only shared operands, so whatever the law derives from its
 * parameters and the time is computed once, outside the loop. */

#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* unrolling is only a wish */
#endif

#define KDK_IS_PAIR_LAW ((int)KDK_LAW_KIND == KDK_LAW_PAIR)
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
    kdk_real kick, drift, source[KDK_AXES];
} kdk_loop;

KDK_INLINE void kdk_load_operands(kdk_loop *loop, size_t i)
{
    const kdk_tile *tile = loop->tile;
    if (KDK_LAW_IS_BARE)
        loop->p = (kdk_parameters){0};
    else
        kdk_parameters_load(&loop->p, tile->parameters, tile->exact_parameters, i, loop->general);
    if (KDK_IS_PAIR_LAW) {
        kdk_scalar strength = *(const kdk_scalar *)tile->source_strength;
        *(kdk_real *)&loop->p = kdk_splat(strength);
        *(kdk_wide *)&loop->p.exact = (double)strength - (kdk_wide){0};
    }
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
    loop->kick = loop->drift = kdk_splat(0);
    KDK_FOR_AXES(axis) {
        uint32_t present = axis < loop->dimension ? axis : 0;
        loop->x[axis] = tile->x[present];
        loop->v[axis] = tile->v[present];
        loop->out[axis] = tile->out[present];
        if (KDK_IS_PAIR_LAW) loop->source[axis] = kdk_splat(*(const kdk_scalar *)tile->source_x[axis]);
    }
    kdk_load_operands(loop, 0);
}

KDK_INLINE void kdk_load_axes(const kdk_loop *loop, kdk_real *lanes, kdk_scalar *const *arrays, size_t i)
{
    KDK_FOR_AXES(axis) lanes[axis] = axis < loop->dimension ? kdk_load(arrays[axis], i) : kdk_splat(0);
}

/* The law, or its potential in value[0]. A pair law's is that of the tile's first source alone. */
KDK_INLINE void kdk_value_at(kdk_loop *loop, kdk_early_root *early, int potential, kdk_real *value,
                             kdk_real *b, size_t i)
{
    kdk_real x[KDK_AXES], v[KDK_AXES];
    if (loop->general) kdk_load_operands(loop, i);
    kdk_load_axes(loop, x, loop->x, i);
    kdk_load_axes(loop, v, loop->v, i);
    KDK_FOR_AXES(axis) {
        if (KDK_IS_PAIR_LAW) x[axis] = loop->source[axis] - x[axis];
        value[axis] = kdk_splat(0);
    }
#if KDK_LAW_HAS_POTENTIAL
    if (potential) value[0] = kdk_law_potential(x, loop->t, loop->p);
#endif
    if (!potential) kdk_law(early, value, b, x, (kdk_velocity)v, loop->t, loop->p);
}

/* The law's value. A magnetic field goes straight to the tile. */
KDK_INLINE void kdk_law_at(kdk_loop *loop, kdk_early_root *early, kdk_real *value, size_t i)
{
    kdk_real b[3] = {{0}};
    kdk_value_at(loop, early, 0, value, b, i);
    if ((int)KDK_LAW_KIND == KDK_LAW_FIELDS)
        KDK_FOR_AXES(axis)
            kdk_store(loop->tile->magnetic[axis], i, kdk_load(loop->tile->magnetic[axis], i) + b[axis % 3]);
}

/* Runs the law for its first square root alone; the compiler drops the rest as dead code. */
KDK_INLINE kdk_real kdk_root_at(kdk_loop *loop, size_t i)
{
    kdk_early_root early = {KDK_ROOT_WANTED, {0}};
    kdk_real value[KDK_AXES], b[3];
    kdk_value_at(loop, &early, 0, value, b, i);
    return early.root;
}
