/* Moves bodies into and out of tiles. */
#include "tile.h"

#include <stdlib.h>

/* While the rows are only being counted there is no memory yet, and these give NULL. */
static void *next_lane_row(tile *tile)
{
    size_t row = tile->lane_row_count++;
    return tile->lane_rows ? tile->lane_rows + row * tile->lane_stride : NULL;
}

static void *next_double_row(tile *tile)
{
    size_t row = tile->double_row_count++;
    return tile->double_rows ? tile->double_rows + row * tile->double_stride : NULL;
}

static void take_rows(tile *tile, void **rows, int count, bool needed)
{
    for (int i = 0; needed && i < count; i++) rows[i] = next_lane_row(tile);
}

static void lay_out_arguments(tile *tile, const term *term, arguments *out)
{
    for (size_t k = 0; k < term->force->plugin.parameter_count; k++) {
        bool per_body = term->columns[k] != NO_COLUMN;
        out->lanes[k] = (kdk_operand){per_body ? next_lane_row(tile) : &out->shared[k], per_body};
        out->exact[k] = (kdk_operand){per_body ? next_double_row(tile) : &term->values[k], per_body};
        /* A pair law reads its first parameter from the source. */
        out->any_per_body |= per_body && (k > 0 || term->force->plugin.kind != KDK_LAW_PAIR);
    }
}

static void lay_out(tile *tile)
{
    const kdk_system *system = tile->system;
    const plan *plan = tile->plan;
    const bool per_body = system->clocks, runge_kutta = plan->scheme.method->form == RUNGE_KUTTA;
    tile->lane_row_count = (size_t)system->row_count;
    tile->double_row_count = 0;

    take_rows(tile, tile->a, system->dimension, true);
    take_rows(tile, tile->rate, system->dimension, plan->term_count > plan->force_count);
    take_rows(tile, tile->trial_x, system->dimension, runge_kutta);
    take_rows(tile, tile->trial_v, system->dimension, runge_kutta);
    take_rows(tile, tile->sum_x, system->dimension, runge_kutta);
    take_rows(tile, tile->sum_v, system->dimension, runge_kutta);
    take_rows(tile, tile->magnetic, 3, plan->has_fields);
    take_rows(tile, tile->last, LAST_COUNT, plan->tracks_extremes);
    take_rows(tile, &tile->energy, 1, true);
    for (int i = 0; i < TRACK_COUNT; i++) take_rows(tile, &tile->own_tracked[i], 1, system->tracked[i]);
    for (size_t i = 0; i < plan->term_count; i++)
        lay_out_arguments(tile, plan->terms[i].term, &tile->arguments[i]);
    for (int i = 0; i < coefficient_count(&plan->scheme); i++)
        tile->coefficients[i] =
            (kdk_operand){per_body ? next_lane_row(tile) : &tile->shared_coefficients[i], per_body};
    tile->time = (kdk_operand){per_body ? next_double_row(tile) : &tile->shared_time, per_body};
}

tile *kdki_tile_create(kdk_system *system, size_t capacity)
{
    tile *made = calloc(1, sizeof *made + system->plan->term_count * sizeof(arguments));
    if (!made) return NULL;
    made->system = system;
    made->plan = system->plan;
    made->x = made->rows;
    made->v = made->x + system->dimension;
    made->x_low = made->v + system->dimension;
    made->v_low = made->x_low + system->dimension;
    made->scaled_dt = NAN;
    made->lane_stride = kdki_row_stride(capacity, system->width);
    made->double_stride = kdki_row_stride(capacity, sizeof(double));
    lay_out(made);
    made->lane_rows = kdki_array_create(made->lane_stride, made->lane_row_count);
    made->double_rows = kdki_array_create(made->double_stride, made->double_row_count);
    made->owners = kdki_array_create(capacity, sizeof *made->owners);
    made->hits = kdki_array_create(made->plan->has_stops ? capacity : 0, sizeof *made->hits);
    if (!made->lane_rows || !made->double_rows || !made->owners || !made->hits) {
        kdki_tile_destroy(made);
        return NULL;
    }
    lay_out(made);
    return made;
}

void kdki_tile_destroy(tile *tile)
{
    if (!tile) return;
    kdki_array_destroy(tile->lane_rows);
    kdki_array_destroy(tile->double_rows);
    kdki_array_destroy(tile->owners);
    kdki_array_destroy(tile->hits);
    free(tile);
}

static void *gather_row(const tile *tile, void *row, const void *array, size_t size)
{
    for (size_t lane = 0; lane < tile->count; lane++)
        copy_item(row, lane, array, tile->owners[lane].body, size);
    return row;
}

/* The tile's part of one of the system's arrays. */
static void *load_row(const tile *tile, void *array, void *own, size_t first)
{
    if (!array) return NULL;
    return tile->gathered ? gather_row(tile, own, array, tile->system->width)
                          : (char *)array + first * tile->system->width;
}

static void load_arguments(tile *tile, const term *term, arguments *out, size_t first)
{
    const kdk_system *system = tile->system;
    for (size_t k = 0; k < term->force->plugin.parameter_count; k++) {
        if (term->columns[k] == NO_COLUMN) {
            put_value(&out->shared[k], 0, system->width, term->values[k]);
            continue;
        }
        const double *column = system->columns[term->columns[k]].values;
        double *exact = (double *)out->exact[k].values;
        if (tile->gathered)
            gather_row(tile, exact, column, sizeof *exact);
        else
            memcpy(exact, column + first, tile->count * sizeof *exact);
        tile->plan->lanes->narrow(tile->count, (void *)out->lanes[k].values, exact);
    }
}

static void load_coefficients(tile *tile)
{
    const kdk_system *system = tile->system;
    if (!system->clocks && tile->leg.clock.dt == tile->scaled_dt) return;
    tile->scaled_dt = tile->leg.clock.dt;
    const scheme *scheme = &tile->plan->scheme;
    for (size_t lane = 0; lane < (system->clocks ? tile->count : 1); lane++) {
        double scaled[MAX_COEFFICIENTS];
        kdki_scale_scheme(scheme, leg_at(tile, lane).clock.dt, system->precision == KDK_COMPENSATED, scaled);
        for (int i = 0; i < coefficient_count(scheme); i++)
            put_value((void *)tile->coefficients[i].values, lane, system->width, scaled[i]);
    }
}

/* The rest of a load, once the tile knows its bodies. */
static void load_values(tile *tile, size_t first, const stretch *stretch)
{
    kdk_system *system = tile->system;
    if (!system->clocks) tile->leg = leg_of(system->clock, stretch);
    for (size_t lane = 0; system->clocks && lane < tile->count; lane++)
        tile->owners[lane].leg =
            leg_of(system->clocks[tile->gathered ? tile->owners[lane].body : first + lane], stretch);
    for (int row = 0; row < system->row_count; row++)
        tile->rows[row] =
            load_row(tile, row_at(system, row), tile->lane_rows + row * tile->lane_stride, first);
    for (int i = 0; i < TRACK_COUNT; i++)
        tile->tracked[i] = load_row(tile, system->tracked[i], tile->own_tracked[i], first);
    for (size_t i = 0; i < tile->plan->term_count; i++)
        load_arguments(tile, tile->plan->terms[i].term, &tile->arguments[i], first);
    load_coefficients(tile);
    tile->a_is_current = false;
    tile->evaluations = tile->upcoming_count = tile->nan_free = 0;
}

static bool has_source_among(const source_set *sources, size_t first, size_t count)
{
    for (size_t i = 0; i < sources->count && sources->bodies[i] < first + count; i++)
        if (sources->bodies[i] >= first) return true;
    return false;
}

void kdki_tile_load(tile *tile, size_t first, size_t count, const stretch *stretch)
{
    const kdk_system *system = tile->system;
    const term *pair = tile->plan->sources.term;
    tile->gathered = system->extras[STOP_TIME] || has_source_among(&tile->plan->sources, first, count) ||
                     (system->clocks && stretch->kind != TAKE_STEPS);
    tile->count = tile->gathered ? 0 : count;
    for (size_t body = first; tile->gathered && body < first + count; body++)
        if (!is_stopped(system, body) && !is_source(system, pair, body))
            tile->owners[tile->count++].body = body;
    load_values(tile, first, stretch);
}

void kdki_tile_expect(tile *tile, size_t first, const stretch *stretch)
{
    const kdk_system *system = tile->system;
    const size_t rows = (size_t)system->dimension * (tile->plan->first_order ? 1 : 2);
    for (size_t row = 0; row < rows; row++)
        tile->upcoming[row] = (char *)row_at(system, (int)row) + first * system->width;
    double calls = stretch->steps * tile->plan->calls_in_step + tile->plan->calls_at_end;
    tile->upcoming_count = rows;
    tile->upcoming_first = 0;
    tile->upcoming_shift = calls >= 8 ? 3 : calls >= 4 ? 2 : calls >= 2;
}

void kdki_tile_load_sources(tile *tile, kdk_system *pool_owner, const stretch *stretch)
{
    const source_set *sources = &tile->plan->sources;
    tile->gathered = true;
    tile->count = sources->count;
    tile->pool_owner = pool_owner;
    for (size_t lane = 0; lane < sources->count; lane++) tile->owners[lane].body = sources->bodies[lane];
    load_values(tile, 0, stretch);
}

static void store_lanes(const tile *tile, size_t first, size_t last)
{
    kdk_system *system = tile->system;
    const size_t width = system->width;
    for (int row = 0; row < system->row_count; row++)
        for (size_t lane = first; lane < last; lane++)
            put_value(row_at(system, row), tile->owners[lane].body, width,
                      canonical(value_at(tile->rows[row], lane, width)));
    for (int i = 0; i < TRACK_COUNT; i++)
        for (size_t lane = first; tile->tracked[i] && lane < last; lane++)
            copy_item(system->tracked[i], tile->owners[lane].body, tile->tracked[i], lane, width);
}

static void move_lane(char *rows, size_t row_count, size_t stride, size_t size, size_t to, size_t from)
{
    for (size_t row = 0; row < row_count; row++, rows += stride) copy_item(rows, to, rows, from, size);
}

void kdki_tile_retire(tile *tile, size_t lane)
{
    store_lanes(tile, lane, lane + 1);
    size_t last = --tile->count;
    tile->owners[lane] = tile->owners[last];
    move_lane(tile->lane_rows, tile->lane_row_count, tile->lane_stride, tile->system->width, lane, last);
    move_lane(tile->double_rows, tile->double_row_count, tile->double_stride, sizeof(double), lane, last);
}

void kdki_tile_store(tile *tile)
{
    if (tile->gathered)
        store_lanes(tile, 0, tile->count);
    else
        tile->plan->lanes->canonicalize_nans(tile->nan_free, tile->count, tile->rows,
                                             (size_t)tile->system->row_count);
    tile->count = 0;
}
