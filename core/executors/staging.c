#include "staging.h"

#include "core/base/number.h"

#include <stdlib.h>

enum { FIRST_CROSSING_ROOM = 1 << 12 };

static size_t memory_for(const gpu_device *device)
{
    const char *given = getenv("KICKDRIFT_GPU_MEMORY");
    double bytes;
    if (!given || !kdki_read_number(given, &bytes)) bytes = 0.75 * device->info.memory;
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

kdk_status kdki_open_staging(staging *self)
{
    const job_kernel *kernel = &self->kernel;
    const kdk_system *system = kernel->worker->tile->system;
    const gpu_device *device = system->settings.device;
    if (kdki_is_forked()) return REFUSE_FORKED();
    if (self->room) return KDK_OK;
    /* With a section there is a second copy, from which a launch that finds too many crossings is repeated.
     */
    const size_t copies = kernel->script.appends ? 2 : 1,
                 lanes = copies * kernel->printed.lane_rows * sizeof(float),
                 wides = copies * kernel->printed.wide_rows * sizeof(double);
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
                                                               tables, MOST_REPORTS * sizeof(uint32_t), 0});
    self->crossing_room = 0;
    if (!status) status = send_tables(kernel, HOLDS_TABLE);
    if (!status) self->room = room;
    self->is_large = room * (lanes + wides) + tables > memory / 8;
    return status;
}

void kdki_close_large_staging(staging *self)
{
    if (!self->room || !self->is_large) return;
    kdki_reserve_buffers(self->kernel.launcher, NULL);
    self->room = 0;
}

void kdki_free_staging(staging *self)
{
    kdki_free_job_kernel(&self->kernel);
    kdki_array_destroy(self->bodies);
}

/* Between the tile and the device's bodies from `first` on. A body's count of steps starts as zero, and
 * stays so if the kernel never writes it. */
static kdk_status move_rows(const staging *self, size_t first, bool to_device)
{
    const job_kernel *kernel = &self->kernel;
    const script *heard = &kernel->script;
    const tile *tile = kernel->worker->tile;
    memset(kernel->counter.taken, 0, tile->count * sizeof(double));
    kdk_status status = KDK_OK;
    for (const cell *own = heard->cells.at; !status && own < heard->cells.at + heard->cells.count; own++) {
        if (!own->is_row || own->slot == SIZE_MAX) continue;
        const buffer_name buffer = own->type == KDK_F32 ? LANE_ROWS : WIDE_ROWS;
        const size_t item = size_of_type(own->type), offset = (own->slot * self->room + first) * item;
        if (to_device)
            status = kdki_write_buffer(kernel->launcher, buffer, offset, tile->count * item, own->address);
        else if (own->is_written)
            status = kdki_read_buffer(kernel->launcher, buffer, offset, tile->count * item, own->address);
    }
    return status;
}

static void write_step_ranges(const job_kernel *kernel)
{
    const tile *tile = kernel->worker->tile;
    const step_counter *counter = &kernel->counter;
    for (size_t lane = 0; tile->laws->steps_together && lane < (counter->dt.per_body ? tile->count : 1);
         lane++) {
        const step_range own = step_range_at(tile, lane);
        ((double *)counter->origin.values)[lane] = own.clock.origin;
        ((double *)counter->dt.values)[lane] = own.clock.dt;
        ((double *)counter->steps_before.values)[lane] = own.clock.steps;
        ((double *)counter->steps.values)[lane] = own.steps;
    }
}

kdk_status kdki_upload(staging *self, work_queue *queue)
{
    worker *worker = self->kernel.worker;
    tile *tile = worker->tile;
    kdk_status status = KDK_OK;
    tile->body_steps = 0;
    worker->next = worker->end = 0;
    while (!status && (worker->capacity = smaller(self->kernel.capacity, self->room - self->count)) &&
           worker->engine->schedule->fill(worker, queue)) {
        write_step_ranges(&self->kernel);
        status = move_rows(self, self->count, true);
        for (size_t lane = 0; lane < tile->count; lane++) self->bodies[self->count++] = body_at(tile, lane);
        tile->count = 0;
    }
    return status;
}

kdk_status kdki_download(staging *self, const work_queue *queue)
{
    worker *worker = self->kernel.worker;
    tile *tile = worker->tile;
    for (size_t first = 0; first < self->count; first += self->kernel.capacity) {
        const size_t count = smaller(self->count - first, self->kernel.capacity);
        for (size_t lane = 0; lane < count; lane++) tile->owners[lane].body = self->bodies[first + lane];
        kdki_tile_add(tile, count);
        const kdk_status status = move_rows(self, first, false);
        if (status) {
            clear_outcomes(worker);
            tile->count = 0;
            return status;
        }
        kdki_apply_marks(worker);
        for (size_t lane = 0; lane < count; lane++) tile->body_steps += self->kernel.counter.taken[lane];
        worker->engine->schedule->put_back(worker, queue);
    }
    self->count = 0;
    kdki_collect(worker);
    return KDK_OK;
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

/* To the second half of their buffers, or back. */
static kdk_status copy_bodies(const staging *self, bool back)
{
    const job_kernel *kernel = &self->kernel;
    const size_t sizes[] = {[LANE_ROWS] = self->room * kernel->printed.lane_rows * sizeof(float),
                            [WIDE_ROWS] = self->room * kernel->printed.wide_rows * sizeof(double)};
    kdk_status status = KDK_OK;
    for (buffer_name rows = LANE_ROWS; !status && rows <= WIDE_ROWS; rows++)
        status = kdki_copy_buffer(kernel->launcher, rows, back ? sizes[rows] : 0, back ? 0 : sizes[rows],
                                  sizes[rows]);
    return status;
}

static kdk_status launch_once(const staging *self, uint32_t reports[MOST_REPORTS])
{
    launcher *launcher = self->kernel.launcher;
    memset(reports, 0, MOST_REPORTS * sizeof *reports);
    reports[ROOM_FOR_ROWS] = (uint32_t)self->crossing_room;
    kdk_status status = kdki_write_buffer(launcher, REPORTS, 0, MOST_REPORTS * sizeof *reports, reports);
    if (!status) status = kdki_launch(launcher, self->count, self->room);
    return status ? status : kdki_read_buffer(launcher, REPORTS, 0, MOST_REPORTS * sizeof *reports, reports);
}

static kdk_status launch_with_section(staging *self, uint32_t reports[MOST_REPORTS])
{
    crossing_list *found = &self->kernel.worker->tile->system->crossings;
    const size_t bytes = found->width * sizeof(double);
    kdk_status status = copy_bodies(self, false);
    while (!status && !(status = launch_once(self, reports)) &&
           reports[APPENDED_ROWS] > self->crossing_room) {
        self->crossing_room =
            smaller(larger(2 * (size_t)reports[APPENDED_ROWS], FIRST_CROSSING_ROOM), UINT32_MAX);
        status = kdki_resize_buffer(self->kernel.launcher, APPENDED, self->crossing_room * bytes);
        if (status) self->room = 0;
        if (!status) status = copy_bodies(self, true);
    }
    double *rows =
        status || !reports[APPENDED_ROWS] ? NULL : kdki_add_crossings(found, reports[APPENDED_ROWS]);
    if (!rows) return status;
    status = kdki_read_buffer(self->kernel.launcher, APPENDED, 0, reports[APPENDED_ROWS] * bytes, rows);
    if (status) found->count -= reports[APPENDED_ROWS];
    for (size_t i = 0; !status && i < reports[APPENDED_ROWS]; i++)
        rows[i * found->width] = (double)self->bodies[(size_t)rows[i * found->width]];
    return status;
}

kdk_status kdki_launch_staged(staging *self, double most, size_t *unfinished)
{
    job_kernel *kernel = &self->kernel;
    uint32_t reports[MOST_REPORTS];
    if (self->count == 0) return KDK_OK;
    kernel->counter.most = most;
    kdk_status status = send_shared_values(kernel);
    if (!status) status = send_tables(kernel, HOLDS_CHANGING_TABLE);
    if (!status)
        status = kernel->script.appends ? launch_with_section(self, reports) : launch_once(self, reports);
    if (status) return status;
    for (size_t i = NAMED_REPORTS; i < kernel->script.report_count; i++)
        if (reports[i])
            kdki_warn(&kernel->worker->tile->system->warnings, "%s", (const char *)kernel->script.reports[i]);
    *unfinished = reports[UNFINISHED_BODIES];
    return KDK_OK;
}
