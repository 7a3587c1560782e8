#include "job_kernel.h"

#include "core/executors/executor.h"
#include "core/state/events.h"

#include <stdlib.h>

enum { STAGED_BODIES = 1 << 15 };

static kdk_status check_laws(const law_set *laws)
{
    if (laws->sources.count > MOST_SOURCES_ON_GPU)
        return FAIL(
            KDK_ERROR_CONFLICT,
            "a GPU steps massless bodies among at most %d sources, not %zu; run it on the CPU, which gives "
            "the same bits",
            MOST_SOURCES_ON_GPU, laws->sources.count);
    for (size_t i = 0; i < laws->term_count; i++)
        if (laws->terms[i].term->force->callback)
            return FAIL(KDK_ERROR_CONFLICT, "a GPU cannot call back into the host, as the force %s does",
                        laws->terms[i].term->force->plugin.name);
    return KDK_OK;
}

static void add_table(void *context, const void *start, size_t size)
{
    kdki_add_region(context, start, size, HOLDS_TABLE);
}

static void add_sources(script *into, const source_set *sources)
{
    const ephemeris *orbits = sources->ephemeris;
    kdki_add_region(into, sources->stage_log, sources->log_bytes, HOLDS_CHANGING_TABLE);
    if (!orbits) return;
    kdki_add_region(into, orbits, sizeof *orbits, HOLDS_SHARED);
    kdki_add_region(into, orbits->starts, (orbits->room + 1) * sizeof(double), HOLDS_CHANGING_TABLE);
    kdki_add_region(into, orbits->rates, orbits->room * sizeof(double), HOLDS_CHANGING_TABLE);
    kdki_add_region(into, orbits->terms, orbits->room * PIECE_TERMS * orbits->stride * sizeof(double),
                    HOLDS_CHANGING_TABLE);
}

/* Steps and parameters are no constants, so that one kernel serves a whole sweep. */
static void add_regions(job_kernel *self)
{
    script *into = &self->script;
    const tile *tile = self->worker->tile;
    const law_set *laws = tile->laws;
    kdki_add_region(into, tile->lane_rows.memory, tile->lane_rows.count * tile->lane_rows.stride, HOLDS_ROWS);
    kdki_add_region(into, tile->scratch_rows.memory, tile->scratch_rows.count * tile->scratch_rows.stride,
                    HOLDS_ROWS);
    kdki_add_region(into, tile->double_rows.memory, tile->double_rows.count * tile->double_rows.stride,
                    HOLDS_ROWS);
    kdki_add_region(into, self->counter_rows, COUNTER_ROWS * self->capacity * sizeof(double), HOLDS_ROWS);
    kdki_add_region(into, self, sizeof *self, HOLDS_SHARED);
    kdki_add_region(into, tile, sizeof *tile + laws->term_count * sizeof(arguments), HOLDS_SHARED);
    kdki_add_region(into, self->worker->step.stepper, self->engine.stepper->own_size, HOLDS_SHARED);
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
    kdki_keep_row(into, self->counter.taken, KDK_F64);
}

static void lay_out_counter(job_kernel *self, bool per_body)
{
    step_counter *counter = &self->counter;
    kdk_operand *const ranges[RANGE_ROWS] = {&counter->origin, &counter->dt, &counter->steps_before,
                                             &counter->steps};
    for (size_t i = 0; i < RANGE_ROWS; i++)
        *ranges[i] = (kdk_operand){
            per_body ? self->counter_rows + i * self->capacity : &self->shared_range[i], per_body};
    counter->taken = self->counter_rows + RANGE_ROWS * self->capacity;
}

/* Gives each law its graph's programs, for the interpreter to record. Unbind them even after a failure. */
static kdk_status bind_graphs(law_set *laws, const kdk_system *system)
{
    const bound_law recording = {.kernels = laws->kernels->interpreter};
    kdk_status status = KDK_OK;
    for (bound_term *each = laws->terms; each < laws->terms + laws->term_count; each++) {
        each->law = recording;
        if (!status) status = kdki_interpret(&each->law, each->term->force, each->tables, system->width);
    }
    for (int i = 0; i < USER_EVENTS; i++) {
        laws->events[i] = recording;
        if (!status && system->settings.event_laws[i])
            status = kdki_interpret(&laws->events[i], system->settings.event_laws[i], NULL, system->width);
    }
    return status;
}

/* Meanwhile the laws are those that record. Otherwise they serve to load the tile. */
static kdk_status record(job_kernel *self, const recording_variant *recorder)
{
    tile *tile = self->worker->tile;
    law_set *laws = &self->engine.laws;
    const law_set plain = *laws;
    kdki_tile_add(tile, 0);
    kdki_begin_script(&self->script);
    add_regions(self);
    keep_rows(self);
    laws->kernels = recorder->parts->kernels;
    laws->recorder = &self->script.recorder;
    const kdk_status status = bind_graphs(laws, tile->system);
    tile->count = 1;
    if (!status) recorder->record(self->worker, &self->counter, &self->script);
    tile->body_steps = (double)(tile->count = 0);
    for (size_t i = 0; i < laws->term_count; i++) kdki_unbind(&laws->terms[i].law);
    for (int i = 0; i < USER_EVENTS; i++) kdki_unbind(&laws->events[i]);
    *laws = plain;
    TRY(status);
    /* The time of a body that has stopped, and of any with adaptive steps. */
    if (self->worker->step.needs & STOPS_BODIES || !laws->steps_together)
        kdki_keep_row(&self->script, (void *)self->worker->step.to.values, KDK_F64);
    if (self->script.lacks_memory) return FAIL_MEMORY();
    if (!self->script.recorder.is_spoilt) return KDK_OK;
    return FAIL(KDK_ERROR_CONFLICT,
                "these forces do not make a kernel for a GPU: with this method they take over %d operations",
                MOST_LINES / 3);
}

kdk_status kdki_make_job_kernel(job_kernel *self, kdk_system *system, const engine *plain)
{
    const recording_variant *recorder =
        system->width == sizeof(float) ? &kdki_recording_gpu_4 : &kdki_recording_gpu_8;
    kdk_status status = check_laws(&plain->laws);
    if (status) return status;
    self->engine = *plain;
    self->engine.laws.is_for_device = true;
    self->engine.laws.fuses = false;
    self->engine.stepper = recorder->parts->steppers[family_of(plain->method)];
    self->engine.events = recorder->parts->events;
    self->engine.watchers = kdki_watchers_of(system, recorder->parts, false);
    self->capacity = smaller(system->arrays.room + 1, STAGED_BODIES);
    self->worker = kdki_worker_create(system, &self->engine, self->capacity, false);
    self->counter_rows = kdki_array_create(COUNTER_ROWS * self->capacity, sizeof(double));
    if (!self->worker || !self->counter_rows) return FAIL_MEMORY();
    lay_out_counter(self, clocks_of(system));
    if ((status = record(self, recorder))) return status;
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
    kdki_array_destroy(self->counter_rows);
    kdki_worker_destroy(self->worker);
}
