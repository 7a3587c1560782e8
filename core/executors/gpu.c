#include "gpu.h"

#include "core/base/stopwatch.h"
#include "core/executors/staging.h"
#include "core/state/ends.h"
#include "core/tile/encounters.h"

#include <stdio.h>
#include <stdlib.h>

#define MOST_IN_LAUNCH 0x1p30 /* steps, which a thread counts in 32 bits */
#define LAUNCH_SECONDS 0.1
#define STRETCH_SECONDS 0.2
enum { FIRST_ATTEMPTS = 4, JOURNEYS_IN_STRETCH = 3, MOST_GROWTH = 64 };

struct offload {
    absence absence;
    kdk_system *system;
    cargo cargo;
    roamer roamer;
    size_t first, next; /* the cargo comes from between these bodies */
    double attempts, seconds_in_kernel;
    const kdk_system *follower;
    kdk_status failure;
    char message[MESSAGE_SIZE];
};

/* The clocks may have gone on without the bodies, so none can be trusted. */
static kdk_status note(offload *self, kdk_status status)
{
    kdk_system *system = self->system;
    if (!status || self->failure) return self->failure;
    self->failure = status;
    snprintf(self->message, sizeof self->message, "%s", kdk_error_message());
    self->cargo.count = 0;
    system->absence = NULL;
    for (size_t body = 0; body < system->count; body++)
        if (!is_stopped(system, body)) statuses_of(system)[body] = KDK_BODY_UNCONVERGED;
    return status;
}

kdk_status kdki_offload_outcome(offload *self)
{
    const kdk_status failure = self ? self->failure : KDK_OK;
    if (!failure) return KDK_OK;
    self->failure = KDK_OK;
    return FAIL(failure, "%s", self->message);
}

static void take_back_tile(offload *self)
{
    const job_kernel *kernel = &self->cargo.kernel;
    const worker *worker = kernel->worker;
    kdk_system *system = self->system;
    tile *tile = worker->tile;
    const bool adapts = system->settings.adapts;
    if (tile->view.marked) kdki_apply_marks(tile, SIZE_MAX);
    for (size_t lane = 0; lane < tile->count; lane++) {
        const double outcome = value_at(worker->step.outcome, lane, system->width);
        const size_t body = tile->owners[worker->lanes[lane] = lane].body;
        if (outcome > 0) statuses_of(system)[body] = (uint8_t)outcome;
        if (outcome > 0 && !adapts) stop_times_of(system)[body] = kernel->book.stop_time[lane];
        system->tally.body_steps +=
            adapts ? (*((const pace *)worker->stepper)->steps)[lane] : kernel->book.taken[lane];
    }
    if (adapts) kdki_put_roamers(&self->roamer, worker->lanes, tile->count, system);
    if (adapts && self->follower) kdki_put_roamers(&self->roamer, worker->lanes, tile->count, self->follower);
    if (!adapts) kdki_tile_store(tile);
}

/* An adaptive cargo that was not done is taken up again from its first body. */
static kdk_status unload(absence *absence)
{
    offload *self = (offload *)absence;
    cargo *cargo = &self->cargo;
    USE_DEFAULT_FLOAT_MODE;
    self->system->absence = NULL;
    self->next = self->first;
    for (size_t first = 0; first < cargo->count; first += cargo->kernel.capacity) {
        double steps_before;
        if (note(self, kdki_unstow_tile(cargo, first, &steps_before))) return self->failure;
        self->system->tally.body_steps -= steps_before;
        take_back_tile(self);
    }
    cargo->count = 0;
    return KDK_OK;
}

/* ---- Fixed steps ---- */

static void write_legs(const job_kernel *kernel)
{
    const tile *tile = kernel->worker->tile;
    const ledger *book = &kernel->book;
    for (size_t lane = 0; lane < (book->dt.per_body ? tile->count : 1); lane++) {
        const leg own = leg_at(tile, lane);
        ((double *)book->origin.values)[lane] = own.clock.origin;
        ((double *)book->dt.values)[lane] = own.clock.dt;
        ((double *)book->steps_before.values)[lane] = own.clock.steps;
        ((double *)book->steps.values)[lane] = own.steps;
    }
}

/* Each body gets its leg of the whole way, and so needs no other for the stretches that follow. */
static void load_walkers(offload *self, stretch whole)
{
    cargo *cargo = &self->cargo;
    const worker *worker = cargo->kernel.worker;
    whole.steps = MAX_STEPS;
    for (self->first = self->next;
         self->next < self->system->count && cargo->count < cargo->room && !self->failure;) {
        const size_t count = smaller(smaller(self->system->count - self->next, cargo->kernel.capacity),
                                     cargo->room - cargo->count);
        kdki_tile_load(worker->tile, self->next, count, &whole);
        worker->engine->stepper->load(worker->tile, worker->stepper);
        write_legs(&cargo->kernel);
        self->next += count;
        note(self, kdki_stow_tile(cargo));
    }
}

static kdk_status launch(offload *self, double most, size_t *unfinished)
{
    const double start = seconds_now();
    self->cargo.kernel.book.most = most;
    const kdk_status status = note(self, kdki_launch_cargo(&self->cargo, unfinished));
    self->seconds_in_kernel += seconds_now() - start;
    return status;
}

void kdki_offload_walk(offload *self, const stretch *stretch)
{
    kdk_system *system = self->system;
    size_t unfinished;
    system->tally.drops_a = true;
    self->seconds_in_kernel = 0;
    if (system->absence) {
        launch(self, stretch->steps, &unfinished);
        return;
    }
    for (size_t next = 0; next < system->count && !self->failure;) {
        self->next = next;
        load_walkers(self, *stretch);
        next = self->next;
        if (launch(self, stretch->steps, &unfinished)) return;
        if (self->first == 0 && next == system->count)
            system->absence = &self->absence;
        else
            unload(&self->absence);
    }
}

/* Bodies that go through in parts pay for the journey in every stretch, which has to be worth that. */
double kdki_offload_next_steps(const offload *self, double steps, double seconds)
{
    const double journey = self->system->absence ? 0 : seconds - self->seconds_in_kernel;
    return steps *
           fmin(fmax(STRETCH_SECONDS, JOURNEYS_IN_STRETCH * journey) / self->seconds_in_kernel, MOST_GROWTH);
}

/* ---- Adaptive steps ---- */

static void load_roamers(offload *self, queue *terms)
{
    cargo *cargo = &self->cargo;
    roamer *roamer = &self->roamer;
    roamer->queue = terms;
    roamer->next = roamer->end = 0;
    terms->batch = LARGEST_BATCH;
    terms->next = self->first = self->next;
    do {
        roamer->capacity = smaller(cargo->kernel.capacity, cargo->room - cargo->count);
        kdki_tile_clear(roamer->worker->tile);
    } while (kdki_refill(roamer) && !note(self, kdki_stow_tile(cargo)));
    self->next = roamer->next < roamer->end ? roamer->batch[roamer->next] : terms->next;
    if (!self->failure) self->system->absence = &self->absence;
}

static size_t attempt_steps(offload *self)
{
    size_t unfinished;
    self->seconds_in_kernel = 0;
    launch(self, self->attempts, &unfinished);
    const double growth = fmin(LAUNCH_SECONDS / self->seconds_in_kernel, 4);
    if (unfinished) self->attempts = fmin(ceil(self->attempts * growth), MOST_IN_LAUNCH);
    return unfinished;
}

size_t kdki_offload_roam(offload *self, queue *terms)
{
    self->cargo.kernel.book.leaves_early = terms->stretch->kind != FINISH_AT && !ends_at_barrier(terms);
    self->follower = terms->outing->follower;
    if (terms->outing->is_first) self->next = 0;
    for (;;) {
        if (!self->system->absence) {
            load_roamers(self, terms);
            /* Few attempts at first, since more bodies are at work than were at the end of the last cargo. */
            self->attempts = FIRST_ATTEMPTS;
        }
        const size_t unfinished = attempt_steps(self), next = self->next;
        if (self->failure) return 0;
        if (unfinished && seconds_now() > terms->outing->deadline)
            return self->first + self->cargo.count - unfinished;
        if (unfinished) continue;
        if (unload(&self->absence)) return 0;
        self->next = next < self->system->count ? next : 0;
        if (next >= self->system->count) return SIZE_MAX;
    }
}

/* ---- Its life ---- */

kdk_status kdki_offload_create(engine *engine, kdk_system *system)
{
    if (engine->laws.sources.term && engine->laws.sources.count == system->count &&
        system->count <= MOST_SOURCES) {
        kdki_warn(&system->warnings,
                  "the GPU has nothing to do: every body is a source, and the CPU steps those");
        return KDK_OK;
    }
    offload *self = engine->offload = calloc(1, sizeof *self);
    if (!self) return FAIL_MEMORY();
    self->absence.end = unload;
    self->system = system;
    engine->laws.most_steps = fmin(engine->laws.most_steps, MOST_IN_LAUNCH);
    const kdk_status status = kdki_make_job_kernel(&self->cargo.kernel, system, engine);
    if (status) return status;
    self->roamer.worker = self->cargo.kernel.worker;
    const gpu_device *device = system->settings.device;
    if (device->info.is_cpu)
        kdki_warn(&system->warnings,
                  "%s is no GPU, but this machine's CPU through %s; `auto` is faster there", device->backend,
                  device->platform);
    if (self->cargo.kernel.printed.is_inexact)
        kdki_warn(
            &system->warnings,
            "this run calls a function such as sin, exp or log, or turns a force, for which a GPU has "
            "functions of its "
            "own: the result is outside the bit contract, and may differ from the CPU's in the last digits");
    return KDK_OK;
}

kdk_status kdki_offload_open(offload *self)
{
    return kdki_open_hold(&self->cargo);
}

void kdki_offload_close(offload *self)
{
    download_bodies(self->system);
    kdki_close_large_hold(&self->cargo);
}

atomic_bool *kdki_offload_proof(const offload *self)
{
    return self->cargo.kernel.printed.is_inexact ? NULL
                                                 : &kdki_program_of(self->cargo.kernel.launcher)->is_proven;
}

void kdki_offload_destroy(offload *self)
{
    if (!self) return;
    kdki_free_job_kernel(&self->cargo.kernel);
    kdki_array_destroy(self->cargo.bodies);
    free(self);
}
