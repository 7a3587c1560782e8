#include "job_kernel.h"

#include <stdlib.h>

enum { STAGED_BODIES = 1 << 15 };

#define ON_CPU "; run it on the CPU, which gives the same bits"

static kdk_status bind_recording_laws(law_set *laws, size_t width)
{
    if (laws->sources.count > MOST_SOURCES)
        return FAIL(KDK_ERROR_CONFLICT,
                    "a GPU steps massless bodies among at most %d sources, not %zu" ON_CPU, MOST_SOURCES,
                    laws->sources.count);
    for (bound_term *each = laws->terms; each < laws->terms + laws->term_count; each++) {
        const kdk_force *force = each->term->force;
        each->kernels = &force->kernels[KDK_GPU][width == sizeof(double)];
        if (force->callback)
            return FAIL(KDK_ERROR_CONFLICT, "a GPU cannot call back into the host, as the force %s does",
                        force->plugin.name);
        if (!each->kernels->evaluate)
            return FAIL(KDK_ERROR_PLUGIN,
                        "the plugin of %s has no part for a GPU: rebuild it with this release's "
                        "kickdrift-cc, and g++ installed",
                        force->plugin.name);
    }
    return KDK_OK;
}

static kdk_status choose_parts(engine *recording, const variant *parts, size_t width)
{
    recording->laws.kernels = parts->kernels;
    recording->stepper = parts->steppers[family_of(recording->method)];
    for (const watcher **wanted = recording->watchers.at;
         wanted < recording->watchers.at + recording->watchers.count; wanted++) {
        const watcher *const *found = parts->watchers;
        while (*found && strcmp((*found)->name, (*wanted)->name) != 0) found++;
        if (!*found)
            return FAIL(KDK_ERROR_CONFLICT,
                        "a GPU does not locate events inside steps, which %s needs" ON_CPU, (*wanted)->name);
        *wanted = *found;
    }
    return bind_recording_laws(&recording->laws, width);
}

static void add_table(void *context, const void *start, size_t size)
{
    kdki_add_region(context, start, size, HOLDS_TABLE);
}

static void add_sources(script *into, const source_set *sources)
{
    const ephemeris *record = sources->ephemeris;
    kdki_add_region(into, sources->trail, sources->trail_bytes, HOLDS_CHANGING_TABLE);
    if (!record) return;
    kdki_add_region(into, record, sizeof *record, HOLDS_SHARED);
    kdki_add_region(into, record->starts, (record->room + 1) * sizeof(double), HOLDS_CHANGING_TABLE);
    kdki_add_region(into, record->rates, record->room * sizeof(double), HOLDS_CHANGING_TABLE);
    kdki_add_region(into, record->terms, record->room * PIECE_TERMS * record->stride * sizeof(double),
                    HOLDS_CHANGING_TABLE);
}

/* Steps and parameters are no constants, so that one kernel serves a whole sweep. */
static void add_regions(job_kernel *self)
{
    script *into = &self->script;
    const tile *tile = self->worker->tile;
    const law_set *laws = tile->laws;
    kdki_add_region(into, tile->lane_rows.memory, tile->lane_rows.count * tile->lane_rows.stride, HOLDS_ROWS);
    kdki_add_region(into, tile->double_rows.memory, tile->double_rows.count * tile->double_rows.stride,
                    HOLDS_ROWS);
    kdki_add_region(into, self->ledger_rows, LEDGER_ROWS * self->capacity * sizeof(double), HOLDS_ROWS);
    kdki_add_region(into, self, sizeof *self, HOLDS_SHARED);
    kdki_add_region(into, tile, sizeof *tile + laws->term_count * sizeof(arguments), HOLDS_SHARED);
    kdki_add_region(into, self->worker->stepper, self->engine.stepper->own_size, HOLDS_SHARED);
    add_sources(into, &laws->sources);
    for (const bound_term *each = laws->terms; each < laws->terms + laws->term_count; each++) {
        kdki_add_region(into, each->term->values, sizeof each->term->values, HOLDS_SHARED);
        for (size_t k = 0; k < TERM_TABLES; k++)
            if (each->term->tables.all[k]) kdki_visit_table(each->term->tables.all[k], add_table, into);
    }
}

static void keep_rows(job_kernel *self)
{
    script *into = &self->script;
    const tile *tile = self->worker->tile;
    const uint32_t lanes = tile->system->width == sizeof(float) ? KDK_F32 : KDK_F64;
    for (size_t i = 0; i < tile->carried_count; i++)
        kdki_keep_row(into, tile->rows[i], tile->carried[i].item_size == sizeof(float) ? KDK_F32 : KDK_F64);
    kdki_keep_row(into, self->worker->step.outcome, lanes);
    if (tile->view.marked) kdki_keep_row(into, tile->view.marked, lanes);
    if (tile->system->settings.adapts) kdki_keep_row(into, ((pace *)self->worker->stepper)->time, KDK_F64);
    kdki_keep_row(into, self->book.taken, KDK_F64);
    kdki_keep_row(into, self->book.stop_time, KDK_F64);
}

static void open_ledger(job_kernel *self, bool per_body)
{
    kdk_operand *const legs[LEG_ROWS] = {&self->book.origin, &self->book.dt, &self->book.steps_before,
                                         &self->book.steps};
    for (size_t i = 0; i < LEG_ROWS; i++)
        *legs[i] =
            (kdk_operand){per_body ? self->ledger_rows + i * self->capacity : &self->shared_leg[i], per_body};
    self->book.taken = self->ledger_rows + LEG_ROWS * self->capacity;
    self->book.stop_time = self->book.taken + self->capacity;
}

static kdk_status record(job_kernel *self, const recording_variant *recorder, engine *recording)
{
    worker *worker = self->worker;
    tile *tile = worker->tile;
    kdki_tile_clear(tile);
    kdki_tile_add(tile, 0);
    kdki_begin_script(&self->script);
    add_regions(self);
    keep_rows(self);
    recording->laws.recorder = &self->script.recorder;
    worker->engine = recording;
    tile->laws = &recording->laws;
    tile->count = 1;
    recorder->record(worker, &self->book, &self->script);
    worker->engine = &self->engine;
    tile->laws = &self->engine.laws;
    if (self->script.lacks_memory) return FAIL_MEMORY();
    if (!self->script.recorder.is_spoilt) return KDK_OK;
    return FAIL(KDK_ERROR_CONFLICT,
                "these forces do not make a kernel for a GPU: a law looks at single lanes, copies lanes as "
                "bytes, keeps a state or loops on "
                "kdk_any, or with this method they take over %d operations",
                MOST_LINES / 3);
}

kdk_status kdki_make_job_kernel(job_kernel *self, kdk_system *system, const engine *plain)
{
#ifdef HAVE_GPU
    const recording_variant *recorder =
        system->width == sizeof(float) ? &kdki_recording_gpu_4 : &kdki_recording_gpu_8;
#else
    const recording_variant *recorder = NULL;
#endif
    if (!recorder)
        return FAIL(KDK_ERROR_BACKEND,
                    "this kickdrift was built without its part for a GPU, which needs g++");
    self->engine = *plain;
    self->engine.laws.is_for_device = true;
    self->engine.laws.fuses = false;
    engine recording = self->engine;
    kdk_status status = choose_parts(&recording, recorder->parts, system->width);
    if (status) return status;
    self->capacity = smaller(system->arrays.room + 1, STAGED_BODIES);
    self->worker = kdki_worker_create(system, &self->engine, self->capacity);
    self->ledger_rows = kdki_array_create(LEDGER_ROWS * self->capacity, sizeof(double));
    if (!self->worker || !self->ledger_rows) return FAIL_MEMORY();
    open_ledger(self, clocks_of(system));
    if ((status = record(self, recorder, &recording))) return status;
    self->printed = kdki_print_kernel(&self->script);
    return self->printed.text
               ? kdki_launcher_create(&self->launcher, system->settings.device, self->printed.text)
               : FAIL_MEMORY();
}

void kdki_free_job_kernel(job_kernel *self)
{
    kdki_launcher_destroy(self->launcher);
    free(self->printed.text);
    kdki_free_script(&self->script);
    kdki_array_destroy(self->ledger_rows);
    kdki_worker_destroy(self->worker);
}
