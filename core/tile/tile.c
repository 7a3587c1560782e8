#include "tile.h"

#include "core/law/placed_graph.h"
#include "core/state/ends.h"
#include "core/tile/path_view.h"

#include <stdlib.h>

enum { FEW_STEPS = 16 };

const array_spec kdki_accelerations = {.name = "accelerations", .traits = CARRIED};

/* ---- Rows ---- */

static void *next_row(row_block *block)
{
    size_t row = block->count++;
    return block->memory ? block->memory + row * block->stride : NULL;
}

void kdki_take_rows(tile *tile, void **rows, int count)
{
    for (int i = 0; i < count; i++) rows[i] = next_row(&tile->lane_rows);
}

void kdki_take_step_rows(tile *tile, void **rows, int count)
{
    for (int i = 0; i < count; i++) rows[i] = next_row(&tile->scratch_rows);
}

double *kdki_take_double_row(tile *tile)
{
    return next_row(&tile->double_rows);
}

void *kdki_take_scratch(tile *tile, size_t count)
{
    void *first = next_row(&tile->scratch_rows);
    tile->scratch_rows.count += count - 1;
    return first;
}

void *const *kdki_carried(const tile *tile, const char *name)
{
    const array_list *arrays = &tile->system->arrays;
    const body_array *wanted = kdki_find_array(arrays, name);
    if (!wanted || !carried_rows(wanted)) return NULL;
    void *const *rows = tile->rows;
    for (const body_array *array = arrays->at; array < wanted; array++) rows += carried_rows(array);
    return rows;
}

static bool spares_sources(const tile *tile, const term *term, size_t k)
{
    return term->force->parameters[k].flags & KDK_SPARES_SOURCES && tile->laws->sources.count > 0 &&
           term->columns[k] == NO_COLUMN && !term->tables.histories[k];
}

static void lay_out_arguments(tile *tile, const term *term, arguments *out)
{
    for (size_t k = 0; k < speed_place(term) + PLACING_PARAMETERS; k++) {
        const bool follows = term->tables.histories[k];
        const bool per_body =
            follows ? tile->time.per_body : term->columns[k] != NO_COLUMN || spares_sources(tile, term, k);
        const double *shared = follows ? &out->followed[k] : &term->values[k];
        out->lanes[k] = (kdk_operand){per_body ? next_row(&tile->lane_rows) : &out->shared[k], per_body};
        out->exact[k] = (kdk_operand){per_body ? kdki_take_double_row(tile) : shared, per_body};
        /* A pair law reads its first parameter from the source. */
        out->any_per_body |= per_body && (k > 0 || term->force->plugin.kind != KDK_LAW_PAIR);
    }
    if (!term->tables.histories[speed_place(term)]) return;
    out->exact[ANGLE_ARGUMENT] =
        (kdk_operand){tile->time.per_body ? kdki_take_double_row(tile) : &out->followed[ANGLE_ARGUMENT],
                      tile->time.per_body};
    /* A graph reads these two in doubles alone. */
    out->lanes[ANGLE_ARGUMENT] = out->exact[ANGLE_ARGUMENT];
    if (tile->system->width == sizeof(double)) out->lanes[speed_place(term)] = out->exact[speed_place(term)];
}

void kdki_take_tangents(tile *tile, tangent_set *set, int count)
{
    const int rows = tile->tangents->variables + 1;
    kdki_take_rows(tile, set->own, count * rows);
    set->count = count;
    for (int c = 0; c < count; c++) set->at[c] = set->own + (ptrdiff_t)c * rows;
}

jacobian_rows kdki_take_jacobian(tile *tile, const jacobian *matrix)
{
    char *first = next_row(&tile->lane_rows);
    tile->lane_rows.count += (size_t)matrix->count;
    return (jacobian_rows){first, tile->lane_rows.stride};
}

static void lay_out_tangents(tile *tile, tangent_rows *rows)
{
    const jacobian_set *jacobians = tile->laws->jacobians;
    const int axes = tile->system->dimension, count = jacobians->asked ? jacobians->asked->count : 0;
    rows->variables = axes * (tile->laws->first_order ? 1 : 2);
    rows->derivatives = count;
    rows->shown = &rows->all;
    kdki_take_tangents(tile, &rows->all, jacobians->has_probe);
    rows->all.at[count] = rows->all.own;
    rows->all.count += count;
    for (int c = 0; c < count; c++)
        rows->all.at[c] = kdki_carried(tile, kdki_tangents.name) + (ptrdiff_t)c * (rows->variables + 1);
    rows->jacobian = kdki_take_jacobian(tile, &jacobians->motion);
    kdki_take_rows(tile, &rows->is_shifted, 1);
    kdki_take_rows(tile, rows->zeros, axes);
    kdki_take_rows(tile, rows->rate, axes);
    kdki_take_rows(tile, rows->a, axes);
    kdki_take_rows(tile, rows->field, 3);
}

static void take_local_rows(tile *tile, local_rows *local)
{
    void **const vectors[] = {local->x, local->v, local->value, local->magnetic, local->flow};
    for (size_t i = 0; i < COUNT_OF(vectors); i++) kdki_take_rows(tile, vectors[i], 3);
    kdki_take_rows(tile, &local->sine, 1);
    kdki_take_rows(tile, &local->cosine, 1);
}

static void lay_out_view(tile *tile, source_view *view)
{
    view->pieces = kdki_take_double_row(tile);
    for (size_t i = 0; i < 3 * smaller(tile->laws->sources.count, SOURCES_IN_QUERY); i++)
        view->x[i] = kdki_take_double_row(tile);
    for (int axis = 0; axis < 3; axis++) view->v[axis] = kdki_take_double_row(tile);
}

static void lay_out_all(tile *tile, tile_layout *lay_out, void *context)
{
    const kdk_system *system = tile->system;
    const law_set *laws = tile->laws;
    tile->lane_rows.count = tile->double_rows.count = tile->scratch_rows.count = 0;
    carried_row *carried = tile->carried;
    for (const body_array *array = system->arrays.at; array < system->arrays.at + system->arrays.count;
         array++)
        for (int row = 0; row < carried_rows(array); row++)
            *carried++ = (carried_row){
                array_row(array, row),
                next_row(array->item_size == system->width ? &tile->lane_rows : &tile->double_rows),
                array->item_size};

    kdki_take_rows(tile, tile->a, system->dimension);
    if (has_kinetic_rule(laws)) kdki_take_rows(tile, tile->rate, system->dimension);
    if (laws->has_fields) kdki_take_rows(tile, tile->magnetic, 3);
    kdki_take_rows(tile, &tile->energy, 1);
    const bool per_body = tile->time.per_body;
    tile->time = (kdk_operand){per_body ? kdki_take_double_row(tile) : &tile->shared_time, per_body};
    if (laws->paths) tile->time_rests = kdki_take_double_row(tile);
    for (size_t i = 0; i < laws->term_count; i++)
        lay_out_arguments(tile, laws->terms[i].term, &tile->arguments[i]);
    if (laws->places_terms || laws->sources.term || laws->paths ||
        (laws->has_fields && has_kinetic_rule(laws)))
        take_local_rows(tile, &tile->local);
    const bool has_planets = laws->sources.reaches || system->joined.has_planets;
    kdki_take_rows(tile, &tile->view.marked, has_planets || laws->reads_tables);
    kdki_take_rows(tile, &tile->view.trial_marks, has_planets || laws->reads_tables);
    kdki_take_rows(tile, tile->view.reaches2, has_planets ? 3 : 0);
    if (laws->sources.ephemeris) lay_out_view(tile, &tile->view);
    if (tile->tangents) lay_out_tangents(tile, tile->tangents);
    if (lay_out) lay_out(tile, context);
}

static row_block empty_block(size_t capacity, size_t item_size)
{
    return (row_block){NULL, 0, kdki_row_stride(capacity, item_size), item_size};
}

static bool make_rows(tile *tile, size_t capacity, tile_layout *lay_out, void *context)
{
    static void *none[KDK_MAX_DIMENSION];
    const kdk_system *system = tile->system;
    const bool compensated = system->precision == KDK_COMPENSATED;
    tile->x = tile->rows;
    tile->v = tile->x + system->dimension;
    tile->x_low = compensated ? tile->v + system->dimension : none;
    tile->v_low = compensated ? tile->x_low + system->dimension : none;
    tile->lane_rows = tile->scratch_rows = empty_block(capacity, system->width);
    tile->double_rows = empty_block(capacity, sizeof(double));
    lay_out_all(tile, lay_out, context);
    tile->lane_rows.memory = kdki_array_create(tile->lane_rows.stride, tile->lane_rows.count);
    tile->double_rows.memory = kdki_array_create(tile->double_rows.stride, tile->double_rows.count);
    tile->scratch_rows.memory = kdki_array_create(tile->scratch_rows.stride, tile->scratch_rows.count);
    lay_out_all(tile, lay_out, context);
    return tile->lane_rows.memory && tile->double_rows.memory && tile->scratch_rows.memory;
}

static tile *create(kdk_system *system, const law_set *laws, size_t capacity, bool own_times,
                    tile_layout *lay_out, void *context)
{
    tile *made = calloc(1, sizeof *made + laws->term_count * sizeof(arguments));
    if (!made) return NULL;
    made->system = system;
    made->laws = laws;
    made->time.per_body = own_times;
    hold_sources(made, false);
    made->crossings.width = system->crossings.width;
    if (laws->paths) made->paths = kdki_view_paths(system);
    for (int i = 0; i < system->arrays.count; i++)
        made->carried_count += (size_t)carried_rows(&system->arrays.at[i]);
    made->carried = kdki_array_create(made->carried_count, sizeof *made->carried);
    made->rows = kdki_array_create(made->carried_count, sizeof *made->rows);
    made->owners = kdki_array_create(capacity, sizeof *made->owners);
    if (laws->jacobians) made->tangents = calloc(1, sizeof *made->tangents);
    if (!laws->sources.term) made->kept_a = made->rows ? kdki_carried(made, kdki_accelerations.name) : NULL;
    if (made->rows) made->roughness = kdki_carried(made, system->arrays.at[ROUGHNESS].name);
    const bool freezes = stop_times_of(system) && !clocks_of(system) && !laws->minds_stray_lanes;
    if (made->carried && made->rows && made->owners && !made->paths == !laws->paths &&
        !made->tangents == !laws->jacobians &&
        kdki_make_frozen(&made->frozen, freezes ? capacity / 2 : 0, made->carried_count) &&
        make_rows(made, capacity, lay_out, context))
        return made;
    kdki_tile_destroy(made);
    return NULL;
}

tile *kdki_tile_create(kdk_system *system, const law_set *laws, size_t capacity, tile_layout *lay_out,
                       void *context)
{
    return create(system, laws, capacity, clocks_of(system) || laws->is_for_device, lay_out, context);
}

tile *kdki_tile_create_aside(const tile *other, size_t capacity, tile_layout *lay_out, void *context)
{
    tile *made = create(other->system, other->laws, capacity, true, lay_out, context);
    if (!made) return NULL;
    made->gathered = true;
    made->view.reads_ephemeris = other->laws->sources.ephemeris;
    return made;
}

void kdki_tile_destroy(tile *tile)
{
    if (!tile) return;
    kdki_free_crossings(&tile->crossings);
    kdki_array_destroy(tile->lane_rows.memory);
    kdki_array_destroy(tile->double_rows.memory);
    kdki_array_destroy(tile->scratch_rows.memory);
    kdki_array_destroy(tile->carried);
    kdki_array_destroy(tile->rows);
    kdki_array_destroy(tile->owners);
    kdki_free_frozen(&tile->frozen);
    kdki_array_destroy(tile->touches);
    free(tile->paths);
    free(tile->tangents);
    free(tile);
}

/* ---- Bodies in and out ---- */

static inline void gather_items(const tile *tile, size_t from, void *row, const void *array, size_t size)
{
    const lane_owner *owners = tile->owners;
    for (size_t lane = from, end = tile->count; lane < end; lane++)
        copy_item(row, lane, array, owners[lane].body, size);
}

/* The sizes are spelled out here and below, since a test at every item costs more than its move. */
static void *gather_row(const tile *tile, size_t from, void *row, const void *array, size_t size)
{
    if (size == sizeof(float))
        gather_items(tile, from, row, array, sizeof(float));
    else
        gather_items(tile, from, row, array, sizeof(double));
    return row;
}

static void load_rows(tile *tile, size_t from)
{
    for (size_t i = 0; i < tile->carried_count; i++) {
        const carried_row *row = &tile->carried[i];
        tile->rows[i] = tile->gathered ? gather_row(tile, from, row->own, row->home, row->item_size)
                                       : row->home + tile->first * row->item_size;
    }
    for (int axis = 0; tile->kept_a && axis < tile->system->dimension; axis++)
        tile->a[axis] = tile->kept_a[axis];
}

static void load_arguments(tile *tile, size_t from, const term *term, arguments *out)
{
    const kdk_system *system = tile->system;
    out->as_of = system->edits;
    for (size_t k = 0, count = argument_count(term), width = system->width; k < count; k++) {
        const bool spares = spares_sources(tile, term, k);
        if (k == 0 && term == tile->laws->sources.term && tile->laws->sources.is_tree)
            continue; /* never read */
        if (term->columns[k] == NO_COLUMN && !spares) {
            put_value(&out->shared[k], 0, width, term->values[k]);
            continue;
        }
        out->as_of = 0;
        const double *column = spares ? NULL : column_at(system, term->columns[k]);
        double *exact = (double *)out->exact[k].values;
        if (spares)
            for (size_t lane = from; lane < tile->count; lane++)
                exact[lane] =
                    is_source(system, tile->laws->sources.term, body_at(tile, lane)) ? 0 : term->values[k];
        else if (tile->gathered)
            gather_row(tile, from, exact, column, sizeof *exact);
        else
            memcpy(exact, column + tile->first, tile->count * sizeof *exact);
        tile->laws->kernels->narrow(tile->count, (void *)out->lanes[k].values, exact);
    }
}

void kdki_tile_borrow(tile *aside, const tile *other, size_t count)
{
    const law_set *laws = aside->laws;
    aside->count = count;
    aside->view.borrows_sources = other->holds_sources || other->view.borrows_sources;
    for (size_t i = 0; i < laws->term_count; i++) {
        if (laws->is_for_device)
            aside->arguments[i] = other->arguments[i]; /* a thread has one body */
        else
            load_arguments(aside, 0, laws->terms[i].term, &aside->arguments[i]);
    }
}

/* Fills the lanes from `from` on, once the tile knows their bodies. */
static void load_lanes(tile *tile, size_t from)
{
    load_rows(tile, from);
    for (size_t i = 0; i < tile->laws->term_count; i++)
        if (tile->arguments[i].as_of != tile->system->edits)
            load_arguments(tile, from, tile->laws->terms[i].term, &tile->arguments[i]);
    if (tile->view.marked) /* spare lanes are marked too */
        memset((char *)tile->view.marked + from * tile->system->width, 0,
               (tile->count - from) * tile->system->width);
    tile->a_is_current = false;
    tile->view.log_cursor = tile->upcoming.count = tile->nan_free = 0;
}

static void load_values(tile *tile, const stretch *stretch)
{
    const body_clock *clocks = clocks_of(tile->system);
    if (!clocks) tile->range = step_range_of(tile->system->clock, stretch);
    for (size_t lane = 0; clocks && lane < tile->count; lane++) {
        const struct stretch own = stretch_for(tile->system, body_at(tile, lane), stretch);
        tile->owners[lane].range = step_range_of(clocks[body_at(tile, lane)], &own);
    }
    load_lanes(tile, 0);
}

void kdki_tile_view(tile *tile, size_t first, size_t count)
{
    tile->gathered = false;
    tile->first = first;
    tile->count = count;
    load_lanes(tile, 0);
}

void kdki_tile_add(tile *tile, size_t count)
{
    tile->gathered = true;
    tile->count += count;
    load_lanes(tile, tile->count - count);
}

static bool has_source_among(const source_set *sources, size_t first, size_t count)
{
    for (size_t i = 0; i < sources->count && sources->bodies[i] < first + count; i++)
        if (sources->bodies[i] >= first) return true;
    return false;
}

static bool has_stopped_among(const kdk_system *system, size_t first, size_t count)
{
    static const uint8_t all_ok[2048];
    return stop_times_of(system) &&
           (count > sizeof all_ok || memcmp(statuses_of(system) + first, all_ok, count) != 0);
}

static bool has_waiting_among(const kdk_system *system, size_t first, size_t count)
{
    return clocks_of(system) && memchr(statuses_of(system) + first, KDK_BODY_WAITING, count);
}

void kdki_tile_load(tile *tile, size_t first, size_t count, const stretch *stretch)
{
    const kdk_system *system = tile->system;
    const source_set *sources = &tile->laws->sources;
    tile->first = first;
    hold_sources(tile, false);
    tile->gathered = tile->laws->is_for_device || has_source_among(sources, first, count) ||
                     has_waiting_among(system, first, count) ||
                     (has_stopped_among(system, first, count) &&
                      !(stretch->steps <= FEW_STEPS && kdki_freeze(&tile->frozen, system, first, count)));
    tile->count = tile->gathered ? 0 : count;
    for (size_t body = first; tile->gathered && body < first + count; body++)
        if (!is_stopped(system, body) && !is_source(system, sources->term, body) &&
            !has_waiting_among(system, body, 1))
            tile->owners[tile->count++].body = body;
    load_values(tile, stretch);
    tile->a_is_current = tile->kept_a && !tile->tangents && system->accelerations_as_of == system->edits;
}

void kdki_tile_load_sources(tile *tile, kdk_system *pool_owner, const stretch *stretch)
{
    const source_set *sources = &tile->laws->sources;
    tile->first = 0;
    tile->gathered = !sources->is_tree || sources->count < tile->system->count;
    hold_sources(tile, true);
    tile->count = sources->count;
    tile->pool_owner = pool_owner;
    for (size_t lane = 0; tile->gathered && lane < sources->count; lane++)
        tile->owners[lane].body = sources->bodies[lane];
    load_values(tile, stretch);
}

void kdki_tile_expect(tile *tile, size_t first, double calls)
{
    const kdk_system *system = tile->system;
    prefetch *upcoming = &tile->upcoming;
    upcoming->count = (size_t)system->dimension * (tile->laws->first_order ? 1 : 2);
    for (size_t row = 0; row < upcoming->count; row++)
        upcoming->rows[row] = (char *)row_at(system, (int)row) + first * system->width;
    upcoming->first = 0;
    upcoming->shift = calls >= 8 ? 3 : calls >= 4 ? 2 : calls >= 2;
}

static void gather_in_place(tile *tile)
{
    if (tile->gathered) return;
    for (size_t i = 0; i < tile->count; i++) tile->owners[i].body = tile->first + i;
    tile->gathered = true;
    load_rows(tile, 0);
}

typedef struct {
    size_t lane, body;
} route;

/* Two rows share the routes' loads, and one test for a NaN. They may be the same. */
static inline void scatter_items(const route *routes, size_t count, void *const arrays[2],
                                 void *const rows[2], size_t size)
{
    void *const to[] = {arrays[0], arrays[1]}, *const from[] = {rows[0], rows[1]};
    bool has_nan = false;
#pragma GCC unroll 2
    for (const route *each = routes; each < routes + count; each++) {
        const route own = *each;
        const double a = value_at(from[0], own.lane, size), b = value_at(from[1], own.lane, size);
        has_nan |= isunordered(a, b);
        put_value(to[0], own.body, size, a);
        put_value(to[1], own.body, size, b);
    }
    for (size_t i = 0; has_nan && i < 2 * count; i++)
        put_value(to[i % 2], routes[i / 2].body, size,
                  canonical(value_at(to[i % 2], routes[i / 2].body, size)));
}

/* `lanes` is NULL for the first `count`. */
void kdki_tile_scatter(const tile *tile, const size_t *lanes, size_t count, void *const *rows,
                       const body_array *to)
{
    enum { MOST_ROUTES = 128 };
    route routes[MOST_ROUTES];
    for (size_t first = 0; first < count; first += MOST_ROUTES) {
        const size_t part = smaller(MOST_ROUTES, count - first);
        for (size_t i = 0; i < part; i++) {
            const size_t lane = lanes ? lanes[first + i] : first + i;
            routes[i] = (route){lane, tile->owners[lane].body};
        }
        for (int row = 0; row < to->rows; row += 2) {
            const int next = row + (row + 1 < to->rows);
            void *const arrays[] = {array_row(to, row), array_row(to, next)}, *const pair[] = {rows[row],
                                                                                               rows[next]};
            if (to->item_size == sizeof(float))
                scatter_items(routes, part, arrays, pair, sizeof(float));
            else
                scatter_items(routes, part, arrays, pair, sizeof(double));
        }
    }
}

void kdki_tile_put(tile *tile, const size_t *lanes, size_t count, const kdk_system *to)
{
    if (count == 0) return;
    gather_in_place(tile);
    void *const *rows = tile->rows;
    for (int i = 0; i < to->arrays.count; i++) {
        if (!carried_rows(&to->arrays.at[i])) continue;
        kdki_tile_scatter(tile, lanes, count, rows, &to->arrays.at[i]);
        rows += to->arrays.at[i].rows;
    }
}

static inline void move_items(row_block block, size_t to, size_t from, size_t size)
{
#pragma GCC unroll 2
    for (char *row = block.memory; block.count--; row += block.stride) copy_item(row, to, row, from, size);
}

void kdki_tile_drop(tile *tile, const size_t *lanes, size_t count)
{
    for (size_t first = 0; first < count;) {
        const size_t last = --tile->count;
        if (lanes[count - 1] == last) {
            count--;
            continue;
        }
        const size_t hole = lanes[first++];
        tile->owners[hole] = tile->owners[last];
        if (tile->lane_rows.item_size == sizeof(float))
            move_items(tile->lane_rows, hole, last, sizeof(float));
        else
            move_items(tile->lane_rows, hole, last, sizeof(double));
        move_items(tile->double_rows, hole, last, sizeof(double));
    }
}

void kdki_tile_store(tile *tile)
{
    if (tile->gathered)
        kdki_tile_put(tile, NULL, tile->count, tile->system);
    else
        tile->laws->kernels->canonicalize_nans(tile->nan_free, tile->count, tile->rows,
                                               (size_t)state_rows(tile->system));
    if (tile->frozen.count) kdki_thaw(&tile->frozen, tile->system);
    tile->count = 0;
}
