/* The kernels that run after each step: tracking, stops and walls. See table.h. */

/* The value of f where it turned within the step, or f1 if it did not. The turn is put where its slope,
 * taken as linear, is zero, and the value read off the cubic through both ends' values and slopes. */
KDK_INLINE kdk_real turning_value(kdk_real f0, kdk_real slope0, kdk_real f1, kdk_real slope1)
{
    kdk_mask turned = (slope0 < 0) ^ (slope1 < 0);
    if (!kdk_any(turned)) return f1;
    kdk_real s = slope0 / (slope0 - slope1), rise = f1 - f0, cubic = (slope0 + slope1) - 2 * rise;
    return kdk_select(turned, f0 + s * (slope0 + s * ((rise - slope0 - cubic) + s * cubic)), f1);
}

/* Remembers f and its rate for the next step, and gives its turning value in this one. */
KDK_INLINE kdk_real follow(const extremes *tile, int slot, size_t i, kdk_real f, kdk_real rate)
{
    kdk_real f0 = kdk_load(tile->last[slot], i), rate0 = kdk_load(tile->last[slot + 1], i);
    kdk_real dt = kdk_operand_lanes(tile->dt, i, true);
    kdk_store(tile->last[slot], i, f);
    kdk_store(tile->last[slot + 1], i, rate);
    return tile->starting ? f : turning_value(f0, rate0 * dt, f, rate * dt);
}

/* A NaN is never kept, since it is neither smaller nor larger. */
KDK_INLINE void keep_largest(void *row, size_t i, kdk_real value)
{
    if (row) kdk_store(row, i, kdk_max(kdk_load(row, i), value));
}

static void track_extremes(const extremes *tile)
{
    void *const *tracked = tile->tracked;
    if (tracked[TRACK_RMIN2] || tracked[TRACK_RMAX2]) {
        FOR_LANES(i, tile->count) {
            kdk_real r2 = dot_rows(tile->x, tile->x, tile->dimension, i);
            kdk_real turn =
                follow(tile, LAST_R2, i, r2, 2 * dot_rows(tile->x, tile->rate, tile->dimension, i));
            keep_largest(tracked[TRACK_RMAX2], i, kdk_max(r2, turn));
            if (!tracked[TRACK_RMIN2]) continue;
            kdk_real least = kdk_load(tracked[TRACK_RMIN2], i),
                     now = kdk_max(kdk_min(r2, turn), kdk_splat(0));
            kdk_store(tracked[TRACK_RMIN2], i,
                      kdk_select(((least < 0) & (now >= 0)) | (now < least), now, least));
        }
    }
    if (tracked[TRACK_ZMAX]) {
        FOR_LANES(i, tile->count) {
            kdk_real z = kdk_load(tile->x[2], i),
                     turn = follow(tile, LAST_Z, i, z, kdk_load(tile->rate[2], i));
            keep_largest(tracked[TRACK_ZMAX], i, kdk_max(kdk_abs(z), kdk_abs(turn)));
        }
    }
}

static void track_energy(size_t count, void *const *tracked, const void *energy)
{
    FOR_LANES(i, count) {
        kdk_real now = canonical(kdk_load(energy, i)), worst = kdk_load(tracked[TRACK_ENERGY_DRIFT], i);
        kdk_real start = kdk_select(worst < 0, now, kdk_load(tracked[TRACK_ENERGY_START], i));
        kdk_store(tracked[TRACK_ENERGY_START], i, start);
        kdk_store(tracked[TRACK_ENERGY_DRIFT], i,
                  kdk_max(kdk_max(worst, kdk_splat(0)), kdk_abs((now - start) / start)));
    }
}

static size_t find_stopped(size_t count, int dimension, void *const *x, double inner, double outer,
                           stop_hit *hits)
{
    size_t found = 0;
    FOR_LANES(i, count) {
        kdk_real r2 = dot_rows(x, x, dimension, i);
        kdk_mask beyond = r2 > KDK_C(outer * outer), outside = beyond | (r2 < KDK_C(inner * inner));
        if (!kdk_any(outside)) continue;
        for (size_t lane = 0; lane < KDK_LANES && i + lane < count; lane++)
            if (outside[lane]) hits[found++] = (stop_hit){i + lane, beyond[lane] != 0};
    }
    return found;
}

KDK_INLINE void negate_where(kdk_mask mask, void *row, size_t i)
{
    if (row) kdk_store(row, i, kdk_select(mask, -kdk_load(row, i), kdk_load(row, i)));
}

/* A body may have crossed the box many times in one step; an odd number of bounces mirrors it. */
static void apply_wall(size_t count, axis_rows rows, wall limits)
{
    const kdk_real low = kdk_splat(KDK_C(limits.low)), high = kdk_splat(KDK_C(limits.high)),
                   length = high - low;
    const bool reflects = limits.kind == WALL_REFLECT;
    FOR_LANES(i, count) {
        kdk_real x = kdk_load(rows.x, i);
        kdk_mask outside = (x < low) | (reflects ? x > high : x >= high);
        if (!kdk_any(outside)) continue;

        kdk_real crossings = kdk_floor((x - low) / length);
        kdk_mask mirrored =
            reflects ? outside & (crossings != 2 * kdk_floor(0.5 * crossings)) : (kdk_mask){0};
        negate_where(mirrored, rows.v, i);
        negate_where(mirrored, rows.v_low, i);
        negate_where(mirrored, rows.x_low, i);

        kdk_real moved = kdk_select(mirrored, -x, x),
                 rest = rows.x_low ? kdk_load(rows.x_low, i) : kdk_splat(0);
        add_compensated(&moved, &rest,
                        kdk_select(mirrored, 2 * low + (crossings + 1) * length, -crossings * length));
        kdk_real inside =
            kdk_max(reflects ? kdk_min(moved, high) : kdk_select(moved >= high, low, moved), low);
        kdk_store(rows.x, i, kdk_select(outside, inside, x));
        if (rows.x_low) kdk_store(rows.x_low, i, kdk_select(outside, rest, kdk_load(rows.x_low, i)));
    }
}
