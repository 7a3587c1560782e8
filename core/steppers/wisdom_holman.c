/* Wisdom and Holman's map in democratic heliocentric variables: Q from the star, and P, a velocity, from the
 * centre of mass, which the star's own lane holds. They are kept half a kick short of a step's end, so that
 * steps join up alike wherever a stretch ends. The corrector takes them to the state, and its inverse back.
 * About kepler's centre, Q and P are x and v. A joined body's force takes Q and P itself. */
#include "core/base/mix.h"
#include "core/law/changes.h"
#include "core/steppers/fixed_step.h"
#include "core/steppers/heliocentric.h"
#include "core/steppers/kepler_drift.h"
#include "core/steppers/mapping.h"
#include "core/tile/evaluate.h"
#include "core/tile/interval_lanes.h"
#include "core/tile/sources.h"
#include "core/tile/tangents.h"

/* The vectors that the sources pass on with each evaluation at most, and the evaluations around a stretch. */
enum { SHARED_VECTORS = 6, EVALUATIONS_TO_MAP = 9, EVALUATIONS_TO_SET_OUT = EVALUATIONS_TO_MAP + 11 };

typedef kdk_real vector[3]; /* the same in every lane */

typedef struct {
    fixed_step step;
    const method *method;
    bool is_watched, reads_velocity;
    bool is_pushed;     /* some force other than gravity moves the centre of mass */
    const term *center; /* kepler, or NULL if the star is a source */
    kdk_operand gm, dt;
    kdk_scalar shared_dt, total_gm;
    kdk_scalar laws_hash; /* a hash of the laws, their tables and the sources' gm */
    int axes;
    void *const *mapped, *const *shown, *const *terms;
    void *work[2 * KDK_MAX_DIMENSION], *message[3], *is_fresh;
    double *now;
    /* For tangents. */
    int by_gm;
    void *kick_length, *const *progress; /* the second is NULL without derivatives */
} mapper;

/* The tile's spare tangents are those of the mapped variables, and of the work. */
enum { OF_MAPPED, OF_WORK };

static void take_steps(tile *tile, void *own, int64_t first, int64_t count);

static void lay_out_tangents(mapper *self, tile *tile)
{
    tangent_rows *rows = tile->tangents;
    const derivative_list *asked = tile->laws->jacobians->asked;
    void *const *mapped = kdki_carried(tile, kdki_mapped_tangents.name);
    kdki_take_tangents(tile, &rows->spare[OF_WORK], rows->derivatives);
    kdki_take_rows(tile, &self->kick_length, 1);
    rows->shown = &rows->spare[OF_WORK];
    rows->spare[OF_MAPPED] = rows->all;
    self->by_gm = -1;
    for (int c = 0; asked && c < asked->count; c++) {
        rows->spare[OF_MAPPED].at[c] = mapped + (ptrdiff_t)c * (asked->variables + 1);
        const differential by = asked->by[c];
        if (by.force && tile->laws->terms[tile->laws->jacobians->terms[c]].term == self->center &&
            by.index == 0)
            self->by_gm = c;
        self->progress = mapped + tangent_rows_in(asked);
    }
}

static void lay_out(tile *tile, void *own, const method *method, unsigned needs)
{
    mapper *self = own;
    const law_set *laws = tile->laws;
    const term *star = kdki_star_term(tile->system);
    const kdk_scalar *gm = laws->sources.strength;
    const int axes = tile->system->dimension;
    *self = (mapper){.method = method,
                     .is_watched = needs != 0,
                     .reads_velocity =
                         kdki_force_with(&tile->system->terms, KDK_READS_VELOCITY | KDK_ABOUT_SOURCE),
                     .is_pushed = laws->force_count > 1,
                     .center = star == laws->sources.term || members_in(tile->system) ? NULL : star,
                     .gm = kdki_star_gm(tile),
                     .dt = {&self->shared_dt, clocks_of(tile->system) != NULL},
                     .axes = axes,
                     .mapped = kdki_carried(tile, kdki_mapped.name)};
    self->shown = self->mapped + 2 * axes;
    self->terms = self->mapped + 4 * axes;
    uint64_t hash = laws->force_count + tile->system->joined.shared_hash;
    for (size_t i = 0; i < laws->force_count; i++)
        hash = mix(hash ^ kdk_system_tables_checksum(tile->system, i));
    for (size_t i = 0; i < laws->sources.count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &gm[i], sizeof *gm);
        hash = mix(hash ^ bits);
        self->total_gm += gm[i];
    }
    self->laws_hash = KDK_C((double)(hash >> 40));
    if (self->dt.per_body) kdki_take_rows(tile, (void **)&self->dt.values, 1);
    kdki_take_rows(tile, self->work, 2 * axes);
    kdki_take_rows(tile, self->message, member_axes(tile->system));
    kdki_take_rows(tile, &self->is_fresh, 1);
    self->now = kdki_take_double_row(tile);
    if (tile->tangents) lay_out_tangents(self, tile);
    tile->view.skips_star = !self->center && (laws->sources.count || members_in(tile->system));
    self->step.take_steps = take_steps;
    self->step.dt = self->dt;
    self->step.variables = self->mapped;
    kdki_lay_out_fixed_step(tile, &self->step, needs);
}

/* ---- What all bodies learn from the sources ---- */

static bool holds_star(const mapper *self, const tile *tile)
{
    return tile->holds_sources && !self->center;
}

static kdk_scalar *first_of(void *row)
{
    return row;
}

/* The sources' tile gives the value, and the others get it. */
static void share(const mapper *self, tile *tile, vector value)
{
    const void *seen[3];
    for (int axis = 0; tile->holds_sources && axis < self->axes; axis++)
        kdk_store(self->message[axis], 0, value[axis]);
    kdki_sources_at_stage(tile, self->message, seen);
    for (int axis = 0; axis < self->axes; axis++)
        value[axis] = kdk_operand_lanes((kdk_operand){seen[axis], false}, 0, false);
}

/* Σ gm·value over the planets. */
static kdk_scalar weigh_planets(const tile *tile, const void *row)
{
    const kdk_scalar *gm = tile->laws->sources.strength, *values = row;
    kdk_scalar sum = 0;
    for (size_t lane = 1; lane < tile->count; lane++) sum += gm[lane] * values[lane];
    return sum;
}

/* Shares star·(the star's value) + planets·Σ gm·value, which is zero about kepler's centre. */
static void share_sum(const mapper *self, tile *tile, void *const *rows, kdk_scalar star, kdk_scalar planets,
                      vector sum)
{
    for (int axis = 0; axis < self->axes; axis++)
        sum[axis] = kdk_splat(holds_star(self, tile)
                                  ? star * *first_of(rows[axis]) + planets * weigh_planets(tile, rows[axis])
                                  : 0);
    if (!self->center) share(self, tile, sum);
}

static kdk_scalar star_gm(const mapper *self)
{
    return *(const kdk_scalar *)self->gm.values;
}

static void add_vector(const mapper *self, const tile *tile, void *const *to, void *const *from,
                       const vector value)
{
    for (int axis = 0; axis < self->axes; axis++) {
        void *out = to[axis];
        const void *in = from[axis];
        const kdk_real shift = value[axis];
        FOR_LANES(i, tile->count) kdk_store(out, i, kdk_load(in, i) + shift);
    }
}

static void give_star(const mapper *self, const tile *tile, void *const *rows, const vector value,
                      kdk_scalar sign)
{
    for (int axis = 0; holds_star(self, tile) && axis < self->axes; axis++)
        *first_of(rows[axis]) = sign * (kdk_scalar)value[axis][0];
}

/* Takes the mean over the masses from every body, and leaves it in the star's lane. */
static void leave_barycenter(const mapper *self, tile *tile, void *const *rows)
{
    vector less_mean;
    if (self->center) return;
    share_sum(self, tile, rows, -star_gm(self) / self->total_gm, -1 / self->total_gm, less_mean);
    add_vector(self, tile, rows, rows, less_mean);
    give_star(self, tile, rows, less_mean, -1);
}

/* ---- Between the variables and the tile's x and v ---- */

static void show_positions(const mapper *self, tile *tile, void *const *q)
{
    vector star;
    share_sum(self, tile, q, 1, -1 / self->total_gm, star);
    add_vector(self, tile, tile->x, q, star);
    give_star(self, tile, tile->x, star, 1);
}

static void show_velocities(const mapper *self, tile *tile, void *const *p)
{
    vector mean, star = {0};
    share_sum(self, tile, p, 1, 0, mean);
    for (int axis = 0; holds_star(self, tile) && axis < self->axes; axis++)
        star[axis] = mean[axis] - weigh_planets(tile, p[axis]) / star_gm(self);
    add_vector(self, tile, tile->v, p, mean);
    give_star(self, tile, tile->v, star, 1);
}

static void copy_rows(const tile *tile, void *const *to, void *const *from, int count)
{
    for (int row = 0; row < count; row++) copy_row(tile->count, to[row], from[row]);
}

static void take_variables(const mapper *self, tile *tile, void *const *q)
{
    vector less_star;
    copy_rows(tile, q, tile->rows, 2 * self->axes);
    if (self->center || members_in(tile->system)) return;
    share_sum(self, tile, tile->x, -1, 0, less_star);
    add_vector(self, tile, q, q, less_star);
    for (int axis = 0; holds_star(self, tile) && axis < self->axes; axis++)
        *first_of(q[axis]) = *first_of(tile->x[axis]) + weigh_planets(tile, q[axis]) / self->total_gm;
    leave_barycenter(self, tile, q + self->axes);
}

/* ---- The parts of a step. Their lengths are fractions of it. ---- */

static const tangent_set *tangents_of(const mapper *self, const tile *tile, void *const *q)
{
    return has_tangents(tile) ? &tile->tangents->spare[q == self->mapped ? OF_MAPPED : OF_WORK] : NULL;
}

static void kick_tangents(const mapper *self, tile *tile, void *const *q, kdk_scalar length)
{
    if (!has_tangents(tile)) return;
    FOR_LANES(i, tile->count) kdk_store(self->kick_length, i, length * kdk_operand_lanes(self->dt, i, true));
    kdki_kick_tangents(tile, tangents_of(self, tile, q), (kdk_operand){self->kick_length, true}, 1);
}

/* Gives the work the tangents of the end of the step. */
static void complete_tangents(const mapper *self, tile *tile)
{
    if (!has_tangents(tile)) return;
    kdki_copy_tangents(tile, &tile->tangents->spare[OF_WORK], &tile->tangents->spare[OF_MAPPED]);
    kick_tangents(self, tile, self->work, 0.5F);
}

/* Fills tile->a with all but the pull of the star. For encounters, which go by differences, P serves as v. */
static void evaluate(const mapper *self, tile *tile, void *const *q, int64_t step, double fraction)
{
    const bool is_joined = members_in(tile->system), shows_v = self->reads_velocity && !is_joined;
    if (!is_joined) show_positions(self, tile, q);
    if (shows_v) show_velocities(self, tile, q + self->axes);
    kdki_set_stage_time(tile, (double)step, fraction);
    void *const *x = is_joined ? q : tile->x, *const *v = shows_v ? tile->v : q + self->axes;
    kdki_sum_forces_but(tile, self->center, x, v, tile->a);
    if (has_tangents(tile)) kdki_linearize_forces(tile, tile->tangents->jacobian, x, v, v);
    if (self->is_pushed) leave_barycenter(self, tile, tile->a);
}

static void kick(const mapper *self, const tile *tile, void *const *to, void *const *p, kdk_scalar length)
{
    const kdk_operand dt = self->dt;
    for (int axis = 0; axis < self->axes; axis++) {
        void *out = to[axis];
        const void *in = p[axis], *a = tile->a[axis];
        FOR_LANES(i, tile->count)
            kdk_store(out, i,
                      kdk_fma(kdk_load(a, i), length * kdk_operand_lanes(dt, i, true), kdk_load(in, i)));
    }
}

/* The star recoils from the planets, and so every Q moves. */
static void recoil(const mapper *self, tile *tile, void *const *q, kdk_scalar length)
{
    vector shift;
    if (self->center) return;
    share_sum(self, tile, q + self->axes, 0, length * self->shared_dt / star_gm(self), shift);
    add_vector(self, tile, q, q, shift);
}

static void drift(const mapper *self, tile *tile, void *const *q, kdk_scalar before, kdk_scalar length,
                  kdk_scalar after)
{
    if (members_in(tile->system)) {
        drift_members((member_rows){tile, q, tangents_of(self, tile, q)}, self->dt, before, length, after);
        return;
    }
    const int held = holds_star(self, tile) ? 2 * self->axes : 0;
    kdk_scalar barycenter[6] = {0};
    for (int row = 0; row < held; row++) barycenter[row] = *first_of(q[row]);
    recoil(self, tile, q, before);
    if (held) *first_of(*q) = NAN; /* which costs no rounds */
    drift_with_tangents(tile->count, self->axes, q, self->gm, self->dt, length,
                        (orbit_tangents){tangents_of(self, tile, q), self->by_gm, 0, self->axes});
    for (int row = self->axes; row < held; row++) *first_of(q[row]) = barycenter[row];
    recoil(self, tile, q, after);
    for (int axis = 0; held && axis < self->axes; axis++)
        *first_of(q[axis]) = barycenter[axis] + barycenter[self->axes + axis] * (length * self->shared_dt);
}

/* Small kicks at times on both sides of the present, which cancel the error of first order in the planets'
 * masses up to the sixth power of the step. A `way` of −1 undoes them. */
static void correct(const mapper *self, tile *tile, void *const *q, int64_t step, int way)
{
    const method *method = self->method;
    const int count = tile->laws->force_count > 1 || !self->center ? method->kick_count : 0;
    double time = 0, last_kick = 0;
    for (int i = -count; i <= count; i++) {
        if (i == 0) continue;
        const int side = i * way > 0 ? 1 : -1, which = (i < 0 ? -i : i) - 1;
        const double next = side * method->drifts[which], length = way * side * method->kicks[which];
        drift(self, tile, q, KDK_C(last_kick / 2), KDK_C(next - time), KDK_C(length / 2));
        evaluate(self, tile, q, step, next);
        kick(self, tile, q + self->axes, q + self->axes, KDK_C(length));
        kick_tangents(self, tile, q, KDK_C(length));
        time = next;
        last_kick = length;
    }
    if (count) drift(self, tile, q, KDK_C(last_kick / 2), KDK_C(-time), 0);
}

/* Has the forces at the end of a step, and gives watchers its state, without the corrector. */
static void arrive(const mapper *self, tile *tile, int64_t step)
{
    tile->view.marks = tile->view.marked;
    evaluate(self, tile, self->mapped, step, 0);
    tile->a_is_current = true;
    if (!self->is_watched) return;
    if (members_in(tile->system)) {
        copy_rows(tile, tile->x, self->mapped, self->axes);
        kick(self, tile, tile->v, self->mapped + self->axes, 0.5F);
        from_heliocentric((member_rows){tile, tile->rows, NULL});
        return;
    }
    kick(self, tile, self->work, self->mapped + self->axes, 0.5F);
    show_velocities(self, tile, self->work);
    if (self->step.start_x[0]) complete_tangents(self, tile); /* for events */
}

static void take_steps(tile *tile, void *own, int64_t first, int64_t count)
{
    const mapper *self = own;
    for (int64_t step = first; step < first + count; step++) {
        if (!tile->a_is_current) arrive(self, tile, step);
        kick(self, tile, self->mapped + self->axes, self->mapped + self->axes, 1);
        kick_tangents(self, tile, self->mapped, 1);
        drift(self, tile, self->mapped, 0.5F, 1, 0.5F);
        arrive(self, tile, step + 1);
    }
}

/* ---- Into a stretch and out of it ---- */

/* A number from 1 to 2 that changes with the forces, half of whose kick is still owed. */
KDK_INLINE kdk_real hash_forces(const mapper *self, const tile *tile, size_t i)
{
    const kdk_bits one = (kdk_bits)kdk_splat(1), mantissa = (kdk_bits)kdk_splat(2) - one - 1;
    kdk_bits hash = (kdk_bits)kdk_splat(self->laws_hash);
    for (size_t n = 0; n < tile->laws->force_count; n++) {
        const term *term = tile->laws->terms[n].term;
        const size_t count =
            members_in(tile->system) ? tile->system->joined.own_values : argument_count(term);
        for (size_t k = 0; k < count; k++)
            if (!term->tables.histories[k])
                hash = (hash * 31 ^ hash >> 11) +
                       (kdk_bits)kdk_operand_lanes(tile->arguments[n].lanes[k], i, true);
    }
    return (kdk_real)(((hash ^ hash >> (KDK_MANTISSA_BITS - 3)) & mantissa) | one);
}

KDK_INLINE kdk_real term_now(const mapper *self, const tile *tile, int row, size_t i)
{
    if (row == MAPPED_TIME)
        return kdk_narrow(kdk_operand_wide((kdk_operand){self->now, tile->time.per_body}, i, true));
    return row == MAPPED_DT ? kdk_operand_lanes(self->dt, i, true) : hash_forces(self, tile, i);
}

/* Marks the lanes whose variables have to be made from the state, and gives a mask that is not empty if there
 * are any. If one source's have, all have. */
static kdk_mask find_fresh(const mapper *self, tile *tile, int64_t step)
{
    kdk_mask any = {0};
    kdki_tell_time(tile, (double)step, 0, self->now);
    FOR_LANES(i, tile->count) {
        kdk_mask differs = {0};
        for (int row = 0; row < MAPPED_TERMS; row++)
            differs |= kdk_load(self->terms[row], i) != term_now(self, tile, row, i);
        for (int row = 0; row < 2 * self->axes; row++)
            differs |= kdk_load(self->shown[row], i) != kdk_load(tile->rows[row], i);
        kdk_store(self->is_fresh, i, kdk_select(differs, kdk_splat(1), kdk_splat(0)));
        any |= differs & lanes_below(tile->count, i);
    }
    vector all = {kdk_splat((kdk_scalar)(tile->holds_sources && kdk_any(any)))};
    if (tile->laws->sources.count) share(self, tile, all);
    FOR_LANES(i, tile->count) {
        kdk_store(self->is_fresh, i, kdk_load(self->is_fresh, i) + all[0]);
        store_if(kdk_load(self->is_fresh, i) != 0, self->terms[MAPPED_DT], i, kdk_splat(NAN));
    }
    return any | (all[0] != 0);
}

static void take_where_fresh(const mapper *self, const tile *tile, void *const *to, void *const *from)
{
    for (int row = 0; row < 2 * self->axes; row++)
        FOR_LANES(i, tile->count)
            store_if(kdk_load(self->is_fresh, i) != 0, to[row], i, kdk_load(from[row], i));
}

KDK_INLINE kdk_mask lacks_tangents(const mapper *self, size_t i)
{
    return kdk_load(*self->progress, i) == TANGENTS_UNSET;
}

static void take_fresh_tangents(const mapper *self, const tile *tile)
{
    const tangent_set *mapped = &tile->tangents->spare[OF_MAPPED], *work = &tile->tangents->spare[OF_WORK];
    FOR_LANES(i, tile->count) {
        const kdk_mask is_due = (kdk_load(self->is_fresh, i) != 0) | lacks_tangents(self, i);
        for (int c = 0; c < work->count; c++)
            for (int k = 0; k < 2 * self->axes; k++)
                store_if(is_due, mapped->at[c][k], i, kdk_load(work->at[c][k], i));
        kdk_store(*self->progress, i, kdk_splat(TANGENTS_MOVE));
    }
}

/* The sources go through this in every stretch, in case some other body needs it of them. */
static void map_fresh(const mapper *self, tile *tile, int64_t step)
{
    take_variables(self, tile, self->work);
    if (self->progress) kdki_copy_tangents(tile, &tile->tangents->spare[OF_WORK], &tile->tangents->all);
    if (members_in(tile->system))
        to_heliocentric((member_rows){tile, self->work, tangents_of(self, tile, self->work)});
    kdki_begin_trial_marks(tile); /* the corrector's kicks can part a close pair before the first step */
    correct(self, tile, self->work, step, -1);
    evaluate(self, tile, self->work, step, 0);
    kick(self, tile, self->work + self->axes, self->work + self->axes, -0.5F);
    kick_tangents(self, tile, self->work, -0.5F);
    take_where_fresh(self, tile, self->mapped, self->work);
    if (self->progress) take_fresh_tangents(self, tile);
    FOR_LANES(i, tile->view.marks ? tile->count : 0) keep_marks(tile, i, kdk_load(self->is_fresh, i) != 0);
}

static void load(tile *tile, void *own)
{
    mapper *self = own;
    self->shared_dt = KDK_C(tile->range.clock.dt);
    for (size_t lane = 0; self->dt.per_body && lane < tile->count; lane++)
        ((kdk_scalar *)self->dt.values)[lane] = KDK_C(step_range_at(tile, lane).clock.dt);
}

static void begin(tile *tile, interval *instant)
{
    const mapper *self = instant->stepper;
    const int64_t step = instant->number;
    const source_set *sources = &tile->laws->sources;
    kdk_mask maps = find_fresh(self, tile, step);
    FOR_LANES(i, self->progress ? tile->count : 0)
        maps |= lacks_tangents(self, i) & lanes_below(tile->count, i);
    if (tile->holds_sources && sources->stage_log) maps = ~(kdk_mask){0};
    copy_rows(tile, self->shown, tile->rows, 2 * self->axes);
    IF_ANY(maps) map_fresh(self, tile, step);
    /* All tiles go on from the same entry of the stage log, whether or not they have read those. */
    tile->view.log_cursor = EVALUATIONS_TO_MAP * (sources->log_entries + SHARED_VECTORS);
    if (self->is_watched) {
        arrive(self, tile, step);
        take_where_fresh(self, tile, tile->rows, self->shown); /* a start on a surface has to be seen there */
    }
    tile->a_is_current = false;
    kdki_begin_fixed_steps(tile, instant);
}

static void finish(tile *tile, interval *last)
{
    const mapper *self = last->stepper;
    const int64_t step = last->number;
    void *const *work = self->work;
    tile->a_is_current = false;
    tile->nan_free = 0;
    if (step == 0) {
        copy_rows(tile, tile->rows, self->shown, 2 * self->axes);
        return;
    }
    copy_rows(tile, work, self->mapped, self->axes);
    kick(self, tile, work + self->axes, self->mapped + self->axes, 0.5F);
    tile->view.marks = NULL; /* where a stretch ends must not matter */
    complete_tangents(self, tile);
    correct(self, tile, work, step, 1);
    if (members_in(tile->system)) {
        from_heliocentric((member_rows){tile, work, tangents_of(self, tile, work)});
        copy_rows(tile, tile->rows, work, 2 * self->axes);
    } else {
        show_positions(self, tile, work);
        show_velocities(self, tile, work + self->axes);
    }
    if (has_tangents(tile)) kdki_copy_tangents(tile, &tile->tangents->all, &tile->tangents->spare[OF_WORK]);
    tile->laws->kernels->canonicalize_nans(0, tile->count, self->mapped, 2 * (size_t)self->axes);
    tile->laws->kernels->canonicalize_nans(0, tile->count, tile->rows, 2 * (size_t)self->axes);
    copy_rows(tile, self->shown, tile->rows, 2 * self->axes);
    kdki_tell_time(tile, (double)step, 0, self->now);
    for (int row = 0; row < MAPPED_TERMS; row++)
        FOR_LANES(i, tile->count) kdk_store(self->terms[row], i, term_now(self, tile, row, i));
}

const stepper VARIANT(kdki_wisdom_holman) = {
    .own_size = sizeof(mapper),
    .busy_rows = 2,
    .stage_log = {.at_start = EVALUATIONS_TO_SET_OUT, .beside = SHARED_VECTORS},
    .lay_out = lay_out,
    .load = load,
    .begin = begin,
    .step = kdki_take_fixed_steps,
    .finish = finish};
