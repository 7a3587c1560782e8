#include "staging.h"

#include <stdlib.h>

static size_t memory_for(const gpu_device *device)
{
    const char *given = getenv("KICKDRIFT_GPU_MEMORY");
    const double bytes = given ? strtod(given, NULL) : 0.75 * device->info.memory;
    return bytes >= 0 ? (size_t)fmin(bytes, device->info.memory) : 0;
}

static kdk_status send_tables(const job_kernel *kernel, region_kind kind)
{
    const script *heard = &kernel->script;
    kdk_status status = KDK_OK;
    for (const region *each = heard->regions.at; !status && each < heard->regions.at + heard->regions.count;
         each++)
        if (each->kind == kind)
            status = kdki_write_buffer(kernel->launcher, TABLES, each->offset, each->size, each->start);
    return status;
}

kdk_status kdki_open_hold(cargo *self)
{
    const job_kernel *kernel = &self->kernel;
    const kdk_system *system = kernel->worker->tile->system;
    const gpu_device *device = system->settings.device;
    if (!kdki_is_own_process(device)) return REFUSE_FORKED();
    if (self->room) return KDK_OK;
    const size_t lanes = kernel->printed.lane_rows * sizeof(float),
                 wides = kernel->printed.wide_rows * sizeof(double);
    const size_t memory = memory_for(device), tables = kernel->script.table_bytes;
    const size_t fitting = smaller((memory - smaller(tables, memory)) / (lanes + wides),
                                   device->largest_buffer / larger(lanes, wides));
    const size_t room =
        smaller(fitting / KDK_PADDING * KDK_PADDING, round_up(system->arrays.room + 1, KDK_PADDING));
    if (room == 0 || tables > device->largest_buffer)
        return FAIL(KDK_ERROR_MEMORY,
                    "%s has too little memory: it may use %zu bytes, and the tables and %d bodies take %zu",
                    device->name, memory, KDK_PADDING, tables + KDK_PADDING * (lanes + wides));
    kdki_array_destroy(self->bodies);
    if (!(self->bodies = kdki_array_create(room, sizeof *self->bodies))) return FAIL_MEMORY();
    kdk_status status = kdki_reserve_buffers(kernel->launcher,
                                             (size_t[BUFFERS]){room * lanes, room * wides,
                                                               kernel->printed.shared_values * sizeof(double),
                                                               tables, MOST_REPORTS * sizeof(uint32_t)});
    if (!status) status = send_tables(kernel, HOLDS_TABLE);
    if (!status) self->room = room;
    self->is_large = room * (lanes + wides) + tables > memory / 8;
    return status;
}

void kdki_close_large_hold(cargo *self)
{
    if (!self->room || !self->is_large) return;
    kdki_reserve_buffers(self->kernel.launcher, NULL);
    self->room = 0;
}

/* The rows in which a body gathers what became of it. */
static void clear_results(const job_kernel *kernel)
{
    const tile *tile = kernel->worker->tile;
    memset(kernel->worker->step.outcome, 0, tile->count * tile->system->width);
    memset(kernel->book.taken, 0, tile->count * sizeof(double));
    if (tile->view.marked) memset(tile->view.marked, 0, tile->count * tile->system->width);
}

static kdk_status move_rows(const cargo *self, size_t first, bool to_device)
{
    const job_kernel *kernel = &self->kernel;
    const script *heard = &kernel->script;
    kdk_status status = KDK_OK;
    clear_results(kernel);
    for (const cell *own = heard->cells.at; !status && own < heard->cells.at + heard->cells.count; own++) {
        if (!own->is_row || own->slot == SIZE_MAX) continue;
        const buffer_name buffer = own->type == KDK_F32 ? LANE_ROWS : WIDE_ROWS;
        const size_t item = size_of_type(own->type), offset = (own->slot * self->room + first) * item;
        const size_t size = kernel->worker->tile->count * item;
        if (to_device)
            status = kdki_write_buffer(kernel->launcher, buffer, offset, size, own->address);
        else if (own->is_written)
            status = kdki_read_buffer(kernel->launcher, buffer, offset, size, own->address);
    }
    return status;
}

kdk_status kdki_stow_tile(cargo *self)
{
    const tile *tile = self->kernel.worker->tile;
    const size_t first = self->count;
    for (size_t lane = 0; lane < tile->count; lane++) self->bodies[self->count++] = tile->owners[lane].body;
    return move_rows(self, first, true);
}

kdk_status kdki_unstow_tile(cargo *self, size_t first, double *steps)
{
    const worker *worker = self->kernel.worker;
    tile *tile = worker->tile;
    const size_t count = smaller(self->count - first, self->kernel.capacity);
    kdki_tile_clear(tile);
    for (size_t lane = 0; lane < count; lane++) tile->owners[lane].body = self->bodies[first + lane];
    kdki_tile_add(tile, count);
    *steps = 0;
    for (size_t lane = 0; tile->system->settings.adapts && lane < count; lane++)
        *steps += (*((const pace *)worker->stepper)->steps)[lane];
    return move_rows(self, first, false);
}

static kdk_status send_shared_values(const job_kernel *kernel)
{
    const script *heard = &kernel->script;
    double *values = kdki_array_create(kernel->printed.shared_values, sizeof *values);
    if (!values) return FAIL_MEMORY();
    for (const cell *own = heard->cells.at; own < heard->cells.at + heard->cells.count; own++)
        if (own->is_shared && own->slot != SIZE_MAX)
            values[own->slot] = value_at(own->address, 0, size_of_type(own->type));
    const kdk_status status = kdki_write_buffer(kernel->launcher, SHARED_VALUES, 0,
                                                kernel->printed.shared_values * sizeof *values, values);
    kdki_array_destroy(values);
    return status;
}

/* A report's name is a force that has left its table, or else the text of a warning. */
static void apply_report(kdk_system *system, const void *name)
{
    for (size_t i = 0; i < system->terms.count; i++) {
        if (system->terms.at[i]->force != name) continue;
        system->terms.at[i]->left_a_table = true;
        return;
    }
    kdki_warn(&system->warnings, "%s", (const char *)name);
}

kdk_status kdki_launch_cargo(cargo *self, size_t *unfinished)
{
    const job_kernel *kernel = &self->kernel;
    uint32_t reports[MOST_REPORTS] = {0};
    *unfinished = 0;
    if (self->count == 0) return KDK_OK;
    kdk_status status = send_shared_values(kernel);
    if (!status) status = send_tables(kernel, HOLDS_CHANGING_TABLE);
    if (!status) status = kdki_write_buffer(kernel->launcher, REPORTS, 0, sizeof reports, reports);
    if (!status) status = kdki_launch(kernel->launcher, self->count, self->room);
    if (!status) status = kdki_read_buffer(kernel->launcher, REPORTS, 0, sizeof reports, reports);
    for (size_t i = 1; !status && i < kernel->script.report_count; i++)
        if (reports[i]) apply_report(kernel->worker->tile->system, kernel->script.reports[i]);
    *unfinished = reports[0];
    return status;
}
