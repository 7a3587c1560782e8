#include "retake.h"

#include "core/steppers/methods.h"

#define PIECE_TOLERANCE KDK_BY_WIDTH(1e-5F, 1e-9)
enum { MOST_PIECES = 1024, SPLIT = 4 };

void lay_out_retake(retake *self, tile *aside)
{
    const int dimension = aside->system->dimension;
    const pair *pair = kdki_pair_for(aside->system);
    self->tile = aside;
    lay_out_stages(&self->stages, aside, pair);
    self->stages.compensated = false;
    void **const states[] = {self->start,       self->end,       self->miss,
                             self->piece_start, self->piece_end, self->state};
    for (size_t i = 0; i < COUNT_OF(states); i++) kdki_take_rows(aside, states[i], 2 * dimension);
    void **const singles[] = {&self->dt, &self->pieces, &self->is_rough, &self->fraction};
    for (size_t i = 0; i < COUNT_OF(singles); i++) kdki_take_rows(aside, singles[i], 1);
    double **const times[] = {&self->from, &self->to, &self->piece_from, &self->time};
    for (size_t i = 0; i < COUNT_OF(times); i++) *times[i] = kdki_take_double_row(aside);
    kdki_take_rows(aside, self->terms, INTERPOLANT_TERMS * self->stages.slopes);
    self->interpolant = (interpolant){
        dimension,      !aside->laws->first_order, pair->is_nystrom, self->piece_start, false, self->terms,
        self->stages.dt};
}

static void copy_end(const retake *self, void *const *to, size_t place, const step_end *from, size_t lane)
{
    for (int axis = 0, axes = self->stages.axes; axis < axes; axis++) {
        copy_item(to[axis], place, from->x[axis], lane, sizeof(kdk_scalar));
        copy_item(to[axes + axis], place, from->v[axis], lane, sizeof(kdk_scalar));
    }
}

size_t retake_add(retake *self, const tile *watched, const interval *step, size_t lane,
                  kdk_scalar least_pieces)
{
    const size_t place = self->count++;
    source_view *view = &self->tile->view;
    self->tile->owners[place].body = body_at(watched, lane);
    copy_end(self, self->start, place, &step->start, lane);
    if (!step->trace) copy_end(self, self->end, place, &step->end, lane);
    copy_item(self->dt, place, step->dt.values, step->dt.per_body ? lane : 0, sizeof(kdk_scalar));
    kdk_scalar *pieces = (kdk_scalar *)self->pieces + place;
    for (*pieces = 1; *pieces < least_pieces && *pieces < MOST_PIECES;) *pieces *= SPLIT;
    self->from[place] = time_in(step->from, lane);
    self->to[place] = time_in(step->to, lane);
    view->borrows_sources = watched->holds_sources || watched->view.borrows_sources;
    if (view->reads_ephemeris) view->pieces[place] = watched->view.pieces[watched->time.per_body ? lane : 0];
    return place;
}

static void step_through(retake *self, int piece)
{
    tile *tile = self->tile;
    const stage_set *stages = &self->stages;
    FOR_LANES(i, tile->count) {
        const kdk_real pieces = kdk_load(self->pieces, i), dt = kdk_load(self->dt, i) / pieces;
        kdk_store(stages->dt, i, kdk_select(KDK_C(piece) < pieces, dt, kdk_splat(0)));
        store_wide(self->piece_from, i, load_wide(self->from, i) + piece * widen(kdk_load(stages->dt, i)));
    }
    for (int k = 0; k < stages->variables; k++)
        memcpy(self->piece_start[k], piece ? self->piece_end[k] : self->start[k],
               tile->count * sizeof(kdk_scalar));
    take_whole_step(stages, tile, self->piece_start, self->piece_from, self->piece_end);
    set_stage_time(stages, tile, self->piece_from, 1);
    find_slopes(stages, tile, stages->pair->stages - 1, self->piece_end, self->piece_end + stages->axes);
    self->piece = piece;
}

static void note_rough_lanes(const retake *self)
{
    const stage_set *stages = &self->stages;
    FOR_BLOCKS(i, self->tile->count) {
        kdk_real error[BLOCK];
        weigh_largest(stages, &stages->errors[0], 0, i, error);
        FOR_BLOCK(b) {
            const size_t at = i + b * KDK_LANES;
            const kdk_real h = kdk_abs(kdk_load(stages->dt, at));
            const kdk_real x = kdk_max(size_of(self->piece_start, stages->axes, at),
                                       size_of(self->piece_end, stages->axes, at));
            store_if(error[b] * (stages->pair->is_nystrom ? h * h : h) > PIECE_TOLERANCE * x, self->is_rough,
                     at, kdk_splat(1));
        }
    }
}

/* Gives whether any lane has more pieces than before. */
static bool split_rough_lanes(retake *self)
{
    bool any = false;
    kdk_scalar *pieces = self->pieces, *is_rough = self->is_rough;
    for (size_t lane = 0; lane < self->tile->count; lane++) {
        if (is_rough[lane] == 0 || pieces[lane] == MOST_PIECES) continue;
        pieces[lane] *= SPLIT;
        if (pieces[lane] > KDK_C(self->most_pieces)) self->most_pieces = (int)pieces[lane];
        any = true;
    }
    return any;
}

void retake_begin(retake *self)
{
    tile *tile = self->tile;
    kdki_tile_borrow(tile, self->count);
    self->count = 0;
    self->most_pieces = 1;
    self->piece = -1;
    for (const kdk_scalar *pieces = self->pieces, *end = pieces + tile->count; pieces < end; pieces++)
        if (*pieces > KDK_C(self->most_pieces)) self->most_pieces = (int)*pieces;
    if (tile->system->settings.adapts) return;
    do {
        memset(self->is_rough, 0, tile->count * sizeof(kdk_scalar));
        for (int piece = 0; piece < self->most_pieces; piece++) {
            step_through(self, piece);
            note_rough_lanes(self);
        }
    } while (split_rough_lanes(self));
    for (int k = 0; k < self->stages.variables; k++)
        FOR_LANES(i, tile->count)
            kdk_store(self->miss[k], i, kdk_load(self->end[k], i) - kdk_load(self->piece_end[k], i));
}

void retake_piece(retake *self, int piece)
{
    if (piece != self->piece) step_through(self, piece);
    find_interpolant(&self->stages, self->tile, self->piece_start, self->piece_from, self->terms);
}

void retake_read(retake *self, const void *at)
{
    const tile *tile = self->tile;
    tile->laws->kernels->interpolate(tile->count, &self->interpolant, at, self->piece_start, self->state,
                                     NULL);
    FOR_LANES(i, tile->count) {
        const kdk_real here = kdk_load(at, i);
        store_wide(self->time, i,
                   load_wide(self->piece_from, i) + widen(here) * widen(kdk_load(self->stages.dt, i)));
        const kdk_real fraction =
            self->most_pieces > 1 ? (KDK_C(self->piece) + here) / kdk_load(self->pieces, i) : here;
        kdk_store(self->fraction, i, fraction);
        if (tile->system->settings.adapts) continue;
        const kdk_real share = fraction * fraction * (3 - 2 * fraction);
        for (int k = 0; k < self->stages.variables; k++)
            kdk_store(self->state[k], i,
                      kdk_fma(share, kdk_load(self->miss[k], i), kdk_load(self->state[k], i)));
    }
}
