#include "evaluate.h"

#include "core/tile/changing.h"
#include "core/tile/encounters.h"
#include "core/tile/paths.h"
#include "core/tile/sources.h"
#include "core/tile/tree_force.h"

typedef enum { EVALUATE, POTENTIAL, FUSED, FUSED_KEEPING } kernel_choice;

void kdki_tell_time(const tile *tile, double step, double fraction, double *times)
{
    if (tile->tell_time) tile->tell_time(step, fraction, times);
    for (size_t lane = 0; !tile->tell_time && lane < (tile->time.per_body ? tile->count : 1); lane++)
        times[lane] = clock_time(step_range_at(tile, lane).clock, step, fraction);
}

void kdki_set_stage_time(tile *tile, double step, double fraction)
{
    if (tile->laws->reads_time) kdki_tell_time(tile, step, fraction, (double *)tile->time.values);
}

/* Points the call at the sources' positions for this evaluation. */
static void show_sources(tile *tile, kdk_tile *call)
{
    const source_set *sources = &tile->laws->sources;
    kdki_sources_at_stage(tile, call->x, call->source_x);
    if (sources->reaches) kdki_mark_encounters(tile, call);
    /* The sources' own tile has to keep its lanes' numbers, and there the star's strength is zero. */
    const size_t skipped = tile->view.skips_star && !tile->holds_sources,
                 bytes = skipped * tile->system->width;
    call->source_count = sources->count - skipped;
    call->source_strength =
        (const char *)(tile->view.skips_star ? sources->starless : sources->strength) + bytes;
    call->first_source = tile->holds_sources ? 0 : -1;
    for (int axis = 0; axis < 3; axis++) call->source_x[axis] = (const char *)call->source_x[axis] + bytes;
}

/* Shows the call one source, at the origin. */
static void show_origin(const tile *tile, kdk_tile *call, size_t source)
{
    const source_set *sources = &tile->laws->sources;
    call->source_count = 1;
    call->source_strength = (const char *)sources->strength + source * tile->system->width;
    call->first_source = -1;
    for (int axis = 0; axis < 3; axis++) call->source_x[axis] = sources->zeros;
}

/* Many sources make one large tile, whose sum over sources the threads take in slices that fit L1. */
enum { SLICE_BYTES = 3072 };

typedef struct {
    const kdk_tile *whole;
    void (*kernel)(const kdk_tile *);
    size_t width, parameter_count, slice_size;
    atomic_size_t next;
} sliced_call;

static void evaluate_slices(void *context, int worker)
{
    (void)worker;
    sliced_call *job = context;
    const kdk_tile *whole = job->whole;
    void *x[3], *out[3];
    kdk_operand lanes[KDK_MAX_PARAMETERS], exact[KDK_MAX_PARAMETERS];
    kdk_tile slice = *whole;
    slice.x = slice.v = x;
    slice.out = out;
    slice.parameters = lanes;
    slice.exact_parameters = exact;
    for (size_t first; (first = atomic_fetch_add(&job->next, job->slice_size)) < whole->count;) {
        slice.count = smaller(job->slice_size, whole->count - first);
        slice.first_source = (ptrdiff_t)first;
        slice.time = operand_from(whole->time, first, sizeof(double));
        slice.marks = whole->marks ? (char *)whole->marks + first * job->width : NULL;
        for (uint32_t axis = 0; axis < whole->dimension; axis++) {
            x[axis] = (char *)whole->x[axis] + first * job->width;
            out[axis] = (char *)whole->out[axis] + first * job->width;
        }
        for (size_t k = 0; k < job->parameter_count; k++) {
            lanes[k] = operand_from(whole->parameters[k], first, job->width);
            exact[k] = operand_from(whole->exact_parameters[k], first, sizeof(double));
        }
        job->kernel(&slice);
    }
}

static void call_pair_kernel(tile *tile, const kdk_plugin *law, void (*kernel)(const kdk_tile *),
                             kdk_tile *call)
{
    if (!tile->holds_sources || (double)tile->count * (double)tile->count < WORTH_A_THREAD) {
        kernel(call);
        return;
    }
    const size_t threads = (size_t)tile->laws->thread_limit;
    const size_t slice_size =
        smaller(round_up(tile->count / threads + 1, KDK_PADDING), SLICE_BYTES / tile->system->width);
    sliced_call job = {call, kernel, tile->system->width, law->parameter_count, slice_size, 0};
    int wanted = (int)smaller(threads, (tile->count + slice_size - 1) / slice_size);
    int used = kdki_pool_run(&tile->pool_owner->pool, wanted, evaluate_slices, &job);
    if (used > tile->system->tally.threads_used) tile->system->tally.threads_used = used;
}

static void call_fused_kernel(tile *tile, void (*kernel)(const kdk_tile *, const kdk_stage *), kdk_tile *call,
                              const kdk_stage *stage)
{
    size_t nan_free = 0;
    call->nan_free = &nan_free;
    kernel(call, stage);
    tile->nan_free = smaller(tile->nan_free, nan_free);
}

/* The rows of a call. */
typedef struct {
    void *const *x, *const *v, *const *out, *const *magnetic;
    bool add;
    size_t source;             /* from which x is measured, if a force between bodies reads the ephemeris */
    const jacobian_part *part; /* that is evaluated in place of the law, or NULL */
    uint32_t outputs;          /* its rows */
} call_rows;

static void call_law(tile *tile, size_t index, kernel_choice choice, call_rows rows, const kdk_stage *stage)
{
    const bound_term *term = &tile->laws->terms[index];
    const kdk_plugin *law = &term->term->force->plugin;
    const arguments *given = &tile->arguments[index];
    const uint32_t dimension = rows.part ? rows.outputs : (uint32_t)tile->system->dimension;
    kdk_tile call;
    call.count = tile->count;
    call.dimension = law->flags & KDK_PER_AXIS && !rows.part ? 1 : dimension;
    call.add = rows.add;
    call.magnetic = rows.magnetic;
    call.parameters = given->lanes;
    call.exact_parameters = given->exact;
    call.time = tile->time;
    call.any_per_body =
        given->any_per_body || (tile->time.per_body && (stage || law->flags & KDK_READS_TIME));
    call.source_count = 0;
    call.more = NULL;
    call.upcoming = tile->upcoming.rows;
    call.upcoming_shift = tile->upcoming.shift;
    call.context = rows.part ? rows.part->law.context : term->law.context;
    call.tables = term->tables;
    call.marks = tile->view.is_private ? NULL : tile->view.marks;

    void (*kernel)(const kdk_tile *) = rows.part             ? tile->laws->kernels->interpreter->evaluate
                                       : choice == POTENTIAL ? term->law.kernels->potential
                                                             : term->law.kernels->evaluate;
    for (uint32_t axis = 0; axis < dimension; axis += call.dimension) {
        call.x = rows.x + axis;
        call.v = rows.v + axis;
        call.out = rows.out + axis;
        call.upcoming_count = is_prefetching(tile) ? tile->upcoming.count : 0;
        call.upcoming_first = tile->upcoming.first;
        tile->upcoming.first += tile->count >> tile->upcoming.shift;
        if (law->kind == KDK_LAW_PAIR && tile->view.reads_ephemeris)
            show_origin(tile, &call, rows.source);
        else if (law->kind == KDK_LAW_PAIR)
            show_sources(tile, &call);
        if (stage)
            call_fused_kernel(tile,
                              choice == FUSED ? term->law.kernels->fused : term->law.kernels->fused_keeping,
                              &call, stage);
        else if (law->paths)
            kdki_call_among_paths(tile, kernel, &call, law->parameter_count);
        else if (law->kind == KDK_LAW_PAIR && !rows.part && has_tree(tile->system))
            kdki_sum_by_tree(tile, &call, choice == POTENTIAL);
        else if (law->kind == KDK_LAW_PAIR && !rows.part)
            call_pair_kernel(tile, law, kernel, &call);
        else
            kernel(&call);
    }
    if (call.marks && members_in(tile->system) && tile->system->joined.has_planets && choice == EVALUATE)
        kdki_mark_members(tile, &call);
}

/* Its graph turns and tilts by itself: see core/law/placed_graph.h. */
static void call_placed_part(tile *tile, size_t index, call_rows rows)
{
    placement placement = kdki_placement_of(tile, index);
    if (placement.angle) kdki_update_angle(tile, index);
    placement.reads_velocity |= placement.has_fields;
    placement.turns = placement.has_fields = false;
    placement.tilt = NULL;
    tile->laws->kernels->placement->enter(&placement, rows.x, rows.v);
    rows.x = tile->local.x;
    rows.v = tile->local.v;
    call_law(tile, index, EVALUATE, rows, NULL);
}

/* A potential, or a force that only moves, needs no way back. */
static void call_placed_law(tile *tile, size_t index, kernel_choice choice, call_rows rows)
{
    placement placement = kdki_placement_of(tile, index);
    const placement_kernels *kernels = tile->laws->kernels->placement;
    const local_rows *local = &tile->local;
    const bool direct = choice == POTENTIAL || !(placement.turns || placement.tilt || placement.has_fields);
    kernels->enter(&placement, rows.x, rows.v);
    call_law(tile, index, choice,
             (call_rows){local->x, local->v, direct ? rows.out : local->value, local->magnetic,
                         .add = direct && rows.add},
             NULL);
    if (!direct) kernels->leave(&placement, rows.out, rows.add, rows.magnetic);
}

static void clear(const tile *tile, void *const *rows, int count)
{
    for (int i = 0; i < count; i++) tile->laws->kernels->fill(round_up(tile->count, KDK_PADDING), rows[i], 0);
}

/* Leaves the lanes of rows.source as they were, since a source does not act on itself. */
static void call_sparing(tile *tile, size_t index, kernel_choice choice, call_rows rows)
{
    const size_t first = rows.part ? tile->count : kdki_lane_of_source(tile, rows.source, 0),
                 width = tile->system->width;
    const int count = choice == POTENTIAL ? 1 : tile->system->dimension;
    void *const *before = tile->local.value;
    for (int axis = 0; first < tile->count && rows.add && axis < count; axis++)
        memcpy(before[axis], rows.out[axis], tile->count * width);
    call_law(tile, index, choice, rows, NULL);
    for (size_t lane = first; lane < tile->count; lane = kdki_lane_of_source(tile, rows.source, lane + 1))
        for (int axis = 0; axis < count; axis++)
            put_value(rows.out[axis], lane, width, rows.add ? value_at(before[axis], lane, width) : 0);
}

/* Each lane sees the sources at a time of its own, so the law gets the bodies as each source sees them. */
static void pull_from_ephemeris(tile *tile, size_t index, call_rows rows)
{
    const size_t count = tile->laws->sources.count;
    for (size_t source = 0; source < count; source++) {
        const size_t place = source % SOURCES_IN_QUERY;
        if (place == 0)
            kdki_locate_sources(tile, source, smaller(count - source, SOURCES_IN_QUERY), all_lanes(tile),
                                tile->time, false);
        for (int axis = 0; axis < tile->system->dimension; axis++)
            tile->laws->kernels->subtract(tile->count, tile->local.x[axis], rows.x[axis],
                                          (kdk_operand){tile->view.x[3 * place + (size_t)axis], true});
        call_sparing(tile, index, EVALUATE,
                     (call_rows){tile->local.x, rows.v, rows.out, NULL, rows.add || source, source, rows.part,
                                 rows.outputs});
    }
}

/* Inline, since passing the rows in memory would stall every evaluation. */
__attribute__((always_inline)) static inline void
call_with_rows(tile *tile, size_t index, kernel_choice choice, call_rows rows, const kdk_stage *stage)
{
    const bound_term *term = &tile->laws->terms[index];
    const bool is_pair = term->term == tile->laws->sources.term;
    if (term->changes) kdki_update_arguments(tile, index);
    if (term->star != NO_STAR) {
        kdki_leave_star(tile, term->star, rows.x, rows.v);
        rows = (call_rows){tile->local.x, tile->local.v, rows.out,  NULL,
                           rows.add,      term->star,    rows.part, rows.outputs};
    }
    if (term->is_placed && rows.part) {
        call_placed_part(tile, index, rows);
    } else if (term->is_placed) {
        call_placed_law(tile, index, choice, rows);
    } else if (is_pair && tile->view.reads_ephemeris && !tile->laws->sources.is_tree) {
        pull_from_ephemeris(tile, index, rows);
    } else if (term->star != NO_STAR || (is_pair && tile->view.skips_star)) {
        call_sparing(tile, index, choice, rows);
    } else {
        call_law(tile, index, choice, rows, stage);
    }
}

static void call_term(tile *tile, size_t index, kernel_choice choice, void *const *x, void *const *v,
                      void *const *out, const kdk_stage *stage)
{
    const bool adds = choice == POTENTIAL || (index > 0 && index < tile->laws->force_count);
    if (tile->tangents) tile->tangents->log_cursors[index] = tile->view.log_cursor;
    call_with_rows(tile, index, choice, (call_rows){x, v, out, tile->magnetic, .add = adds}, stage);
}

law_state kdki_law_state(tile *tile, size_t index, law_state given)
{
    const bound_term *term = &tile->laws->terms[index];
    const law_state local = {tile->local.x, tile->local.v};
    if (term->star != NO_STAR) {
        kdki_leave_star(tile, term->star, given.x, given.v);
        given = local;
    }
    if (!term->is_placed) return given;
    placement placement = kdki_placement_of(tile, index);
    placement.has_fields = false;
    tile->laws->kernels->placement->enter(&placement, given.x, given.v);
    return local;
}

uint32_t kdki_part_rows(const tile *tile, const jacobian_part *part, jacobian_rows values, void **out)
{
    /* The interpreter has as many rows of inputs as of outputs. */
    const int count = part->count > tile->system->dimension ? part->count : tile->system->dimension;
    for (int i = 0; i < count; i++) {
        out[i] = i < part->count ? values.first + (size_t)part->places[i] * values.stride : tile->energy;
        if (i < part->count && part->adds && part->places[i] >= part->first_new) clear(tile, out + i, 1);
    }
    return (uint32_t)count;
}

static void linearize(tile *tile, jacobian_rows values, bool of_rule, law_state state, void *const *rate)
{
    const jacobian *matrix = &tile->laws->jacobians->motion;
    const size_t end = tile->view.log_cursor;
    const bool is_private = tile->view.is_private;
    tile->view.is_private = true;
    for (const jacobian_part *part = matrix->parts; part < matrix->parts + matrix->part_count; part++) {
        if ((part->term == tile->laws->force_count) != of_rule) continue;
        void *out[KDK_MAX_DIMENSION];
        const uint32_t count = kdki_part_rows(tile, part, values, out);
        tile->view.log_cursor = tile->tangents->log_cursors[part->term];
        call_with_rows(
            tile, part->term, EVALUATE,
            (call_rows){state.x, part->reads_rate ? rate : state.v, out, NULL, part->adds, 0, part, count},
            NULL);
    }
    tile->view.log_cursor = end;
    tile->view.is_private = is_private;
}

void kdki_linearize_forces(tile *tile, jacobian_rows values, void *const *x, void *const *v,
                           void *const *rate)
{
    linearize(tile, values, false, (law_state){x, v}, rate);
}

void kdki_linearize_rule(tile *tile, jacobian_rows values, void *const *v)
{
    if (has_kinetic_rule(tile->laws)) linearize(tile, values, true, (law_state){v, v}, v);
}

void kdki_begin_trial_marks(tile *tile)
{
    tile->view.marks = tile->view.trial_marks;
    if (tile->view.marks) clear(tile, &tile->view.marks, 1);
}

void kdki_sum_forces_but(tile *tile, const term *left_out, void *const *x, void *const *v, void *const *a)
{
    if (tile->laws->terms[0].term == left_out) clear(tile, a, tile->system->dimension);
    for (size_t i = 0; i < tile->laws->force_count; i++)
        if (tile->laws->terms[i].term != left_out) call_term(tile, i, EVALUATE, x, v, a, NULL);
}

void kdki_sum_forces(tile *tile, void *const *x, void *const *v, void *const *a)
{
    if (tile->laws->force_count == 0) clear(tile, a, tile->system->dimension);
    if (tile->laws->has_fields) clear(tile, tile->magnetic, 3);
    for (size_t i = 0; i < tile->laws->force_count; i++) call_term(tile, i, EVALUATE, x, v, a, NULL);
}

void *const *kdki_rate_in_kick(tile *tile, void *const *v, void *const *a, kdk_operand half)
{
    if (!has_kinetic_rule(tile->laws)) return NULL;
    for (int axis = 0; axis < tile->system->dimension; axis++)
        tile->laws->kernels->combine(tile->count, tile->local.v[axis], v[axis], a[axis], half);
    return kdki_velocity_rate(tile, tile->local.v, tile->local.flow);
}

void kdki_add_magnetic(tile *tile, void *const *v, void *const *a, kdk_operand h, kdk_operand half)
{
    tile->laws->kernels->add_magnetic(tile->count, tile->system->dimension, a, v,
                                      kdki_rate_in_kick(tile, v, a, half), tile->magnetic, h);
}

void kdki_accelerate(tile *tile, void *const *x, void *const *v, void *const *a)
{
    static const lane_value zero = {.float64 = 0};
    kdki_sum_forces(tile, x, v, a);
    if (tile->laws->has_fields)
        kdki_add_magnetic(tile, v, a, (kdk_operand){&zero, false}, (kdk_operand){&zero, false});
}

void kdki_fused_stage(tile *tile, const kdk_stage *stage, bool keeps_a)
{
    size_t last = tile->laws->force_count - 1;
    tile->nan_free = tile->count;
    for (size_t i = 0; i <= last; i++)
        call_term(tile, i,
                  i < last  ? EVALUATE
                  : keeps_a ? FUSED_KEEPING
                            : FUSED,
                  tile->x, tile->v, tile->a, i < last ? NULL : stage);
}

void *const *kdki_velocity_rate(tile *tile, void *const *v, void *const *rate)
{
    if (!has_kinetic_rule(tile->laws)) return v;
    call_term(tile, tile->laws->force_count, EVALUATE, v, v, rate, NULL);
    return rate;
}

void *const *kdki_position_rate(tile *tile)
{
    if (!tile->laws->first_order) return kdki_velocity_rate(tile, tile->v, tile->rate);
    kdki_accelerate(tile, tile->x, tile->v, tile->a);
    return tile->a;
}

static void add_potential(tile *tile, size_t index, void *const *of)
{
    axes energy; /* every axis of a per-axis law adds to the same row */
    for (int axis = 0; axis < KDK_MAX_DIMENSION; axis++) energy[axis] = tile->energy;
    call_term(tile, index, POTENTIAL, of, tile->v, energy, NULL);
}

void kdki_sum_potentials(tile *tile)
{
    clear(tile, &tile->energy, 1);
    for (size_t i = 0; i < tile->laws->force_count; i++) add_potential(tile, i, tile->x);
}

void kdki_add_kinetic_energy(tile *tile)
{
    if (has_kinetic_rule(tile->laws))
        add_potential(tile, tile->laws->force_count, tile->v);
    else
        tile->laws->kernels->add_kinetic_energy(tile->count, tile->system->dimension, tile->energy, tile->v);
}
