/* The public face of a job: what the host gives it, and gets back. */
#include <stdlib.h>
#include <unistd.h>

#include "io/checkpoint/reader.h"
#include "io/description/description.h"
#include "io/description/rules.h"
#include "io/job/parts.h"
#include "io/table/arrays.h"
#include "io/table/continuation.h"

static bool reopen(kdk_job *job, const char *checkpoint)
{
    if (!(job->resumed = kdkio_copy_string(checkpoint)) ||
        !kdkio_checkpoint_open(job->resumed, &job->restart, &job->input))
        return false;
    /* Format 1 has no defaults in it. Only a later one can have had bodies from the host. */
    json_t *stored = job->restart.description;
    job->restart.description = kdkio_with_defaults(stored, job->input.layout != NULL);
    json_decref(stored);
    return job->restart.description != NULL;
}

static void make_job(kdk_job **made, const char *description, const char *checkpoint)
{
    kdk_job *job = *made = kdkio_allocate(1, sizeof *job);
    if (!job) return;
    job->ranks.count = 1;
    job->restart.track_every = NOT_GIVEN;
    if ((job->base = kdkio_description_parse(description)) &&
        (job->changes = kdkio_description_parse(NULL)) && (!checkpoint || reopen(job, checkpoint)))
        return;
    kdk_job_destroy(job);
    *made = NULL;
}

kdk_status kdk_job_create(kdk_job **job, const char *description)
{
    if (given(job)) make_job(job, description, NULL);
    return kdkio_conclude();
}

kdk_status kdk_job_resume(kdk_job **job, const char *checkpoint, const char *changes)
{
    if (given(job && checkpoint)) make_job(job, changes, checkpoint);
    return kdkio_conclude();
}

void kdk_job_destroy(kdk_job *job)
{
    if (!job) return;
    kdk_system_destroy(job->system);
    kdkio_forces_close(&job->forces);
    kdkio_input_close(&job->input);
    kdkio_restart_info_free(&job->restart);
    json_decref(job->base);
    json_decref(job->changes);
    json_decref(job->complete);
    json_decref(job->plain);
    json_decref(job->settled);
    free(job->resumed);
    free(job->complete_text);
    kdkio_buffer_free(&job->resume_command);
    free(job->summary);
    free(job);
}

static bool can_change(const kdk_job *job)
{
    return !job->complete || fail_conflict("the job's keys, bodies and forces are fixed by now");
}

kdk_status kdk_job_set(kdk_job *job, const char *key, const char *value)
{
    if (given(job && key && value) && can_change(job)) kdkio_description_set(job->changes, key, value);
    return kdkio_conclude();
}

kdk_status kdk_job_set_bodies(kdk_job *job, size_t count, int dimension, const double *x, const double *v)
{
    if (given(job && x) && can_change(job) &&
        (!job->input.reader || fail_conflict("the job already has its bodies")) &&
        !kdkio_arrays_open(&job->input, count, dimension, job->numbered_axes, x, v))
        kdkio_input_close(&job->input);
    return kdkio_conclude();
}

void kdk_job_number_axes(kdk_job *job)
{
    if (job) job->numbered_axes = true;
}

void kdk_job_expect_bare_numbers(kdk_job *job)
{
    if (job) job->result_is_bare = true;
}

static bool takes_columns(const kdk_job *job)
{
    return can_change(job) &&
           ((job->input.reader && !job->resumed) ||
            fail_conflict("columns are for the bodies of kdk_job_set_bodies, which comes first"));
}

kdk_status kdk_job_add_column(kdk_job *job, const char *name, const double *values)
{
    if (given(job && name && values) && takes_columns(job))
        kdkio_arrays_add_column(&job->input, name, values, NULL);
    return kdkio_conclude();
}

kdk_status kdk_job_add_text_column(kdk_job *job, const char *name, const char *const *cells)
{
    if (given(job && name && cells) && takes_columns(job))
        kdkio_arrays_add_column(&job->input, name, NULL, cells);
    return kdkio_conclude();
}

static kdk_status label_column(kdk_job *job, const char *column, const char *label,
                               bool (*set)(struct schema *, int, const char *))
{
    if (!takes_columns(job)) return kdkio_conclude();
    const int found = kdkio_schema_find(&job->input.schema, column);
    if (found != NO_COLUMN || fail_usage("the bodies have no column %s", column))
        set(&job->input.schema, found, label);
    return kdkio_conclude();
}

kdk_status kdk_job_set_unit(kdk_job *job, const char *column, const char *unit)
{
    return given(job && column && unit) ? label_column(job, column, unit, kdkio_schema_set_unit)
                                        : kdkio_conclude();
}

kdk_status kdk_job_set_datatype(kdk_job *job, const char *column, const char *datatype)
{
    return label_column(job, column, datatype, kdkio_schema_set_datatype);
}

bool kdk_job_drops_column(const kdk_job *job, const char *name)
{
    return kdkio_is_stale(&job->input.schema, kdkio_find_computed(&job->input.schema, name));
}

kdk_status kdk_job_attach_force(kdk_job *job, size_t index, const kdk_force *force)
{
    if (given(job && force) && can_change(job) &&
        (index < MAX_FORCES || fail_usage("a run takes at most %d forces", MAX_FORCES)))
        job->forces.laws[index] = force;
    return kdkio_conclude();
}

kdk_status kdk_job_attach_data(kdk_job *job, const char *name, const kdk_data *data)
{
    if (!given(job && name && data) || !can_change(job)) return kdkio_conclude();
    struct attached_data entry = {kdkio_copy_string(name), data};
    if (!entry.name || !kdkio_buffer_append(&job->forces.attached, &entry, sizeof entry)) free(entry.name);
    return kdkio_conclude();
}

void kdk_job_observe(kdk_job *job, kdk_observer *observer, void *context)
{
    if (!job) return;
    job->observer = observer;
    job->observer_context = context;
}

void kdk_job_receive_frames(kdk_job *job, kdk_frame_sink *sink, void *context)
{
    if (!job) return;
    job->output.sink = sink;
    job->output.sink_context = context;
}

void kdk_job_receive_crossings(kdk_job *job, kdk_frame_sink *sink, void *context)
{
    if (!job) return;
    job->events.sink = sink;
    job->events.sink_context = context;
}

void kdk_job_set_ranks(kdk_job *job, const kdk_ranks *ranks)
{
    if (job && ranks) job->ranks = *ranks;
}

static bool check_attached_forces(const kdk_job *job)
{
    for (int i = 0; i < MAX_FORCES; i++) {
        if (job->forces.laws[i] && i >= job->options.forces.count)
            return fail_conflict("a force is attached as entry %d, but `forces` has %d", i,
                                 job->options.forces.count);
        if (job->forces.laws[i] && job->options.checkpoint)
            return fail_conflict(
                "a `checkpoint` cannot hold a force of the program's own; make the law a plugin");
    }
    return true;
}

/* The bodies may yet set the units or the start. */
static bool awaits_bodies(const kdk_job *job, const json_t *description)
{
    const bool may_be_output = job->options.bodies || job->input.schema.texts;
    return job->options.awaits_units || (may_be_output && !json_object_get(description, "t0"));
}

/* The one place where a description is completed and checked, whichever front end made it. */
static bool complete(kdk_job *job)
{
    if (job->complete) return true;
    struct job_context context = {job->input.reader != NULL, job->output.sink != NULL, job->resumed != NULL,
                                  job->events.sink != NULL};
    json_t *merged = kdkio_description_overlay(job->base, job->changes);
    json_t *wanted = job->resumed ? kdkio_resumed_description(job, merged) : json_incref(merged);
    json_t *filled = kdkio_has_failed() ? NULL : kdkio_with_defaults(wanted, context.has_bodies);

    json_decref(job->plain);
    job->plain = filled ? kdkio_description_read_plainly(filled, &job->options) : NULL;
    if (job->plain && kdkio_check_rules(&job->options, context) &&
        (awaits_bodies(job, filled) || kdkio_schedule_make(&job->schedule, &job->options, NOT_GIVEN, NULL)) &&
        check_attached_forces(job) && kdkio_spell_resume_command(job) &&
        (job->complete_text = kdkio_print_json(filled))) {
        job->complete = json_incref(filled);
        if (!job->resumed) job->restart.description = json_incref(filled);
    }
    json_decref(merged);
    json_decref(wanted);
    json_decref(filled);
    return job->complete != NULL;
}

kdk_status kdk_job_description(kdk_job *job, const char **description)
{
    if (given(job && description) && complete(job)) *description = job->complete_text;
    return kdkio_conclude();
}

const json_t *kdk_job_keys(const kdk_job *job)
{
    return job ? job->complete : NULL;
}

static bool check_ranks_table(const kdk_ranks *ranks)
{
    return (ranks->index >= 0 && ranks->index < ranks->count &&
            (ranks->count == 1 || (ranks->sum && ranks->max && ranks->send && ranks->receive))) ||
           fail_usage("the ranks need an index below their count, and all four functions");
}

kdk_status kdk_job_run(kdk_job *job)
{
    if (given(job) && (!job->has_run || fail_conflict("a job runs once")) && check_ranks_table(&job->ranks) &&
        complete(job)) {
        job->has_run = true;
        kdkio_run_job(job);
    }
    return kdkio_conclude();
}

void kdk_job_abandon(const kdk_job *job)
{
    if (job && job->output.has_partial) unlink(job->output.partial);
    if (job && job->events.has_partial) unlink(job->events.partial);
}

const char *kdk_job_warning(const kdk_job *job, size_t index)
{
    return job ? kdkio_warning_at(&job->restart.warnings, index) : NULL;
}

const char *kdk_job_summary(const kdk_job *job)
{
    return job ? job->summary : NULL;
}

kdk_system *kdk_job_take_system(kdk_job *job)
{
    kdk_system *system = job ? job->system : NULL;
    if (job) job->system = NULL;
    return system;
}
