/* Runs a complete job: loads the forces and the bodies, steps them, and sums up. */
#include "io/job/parts.h"

#include <kickdrift/private.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/base/paths.h"
#include "io/description/description.h"
#include "io/description/key.h"
#include "io/description/rules.h"
#include "io/files/formats.h"
#include "io/table/continuation.h"

enum { TRACK_FRAMES = 2000, ANIMATION_FRAMES = 100 };

/* The bodies of a sphere share a G·M of 1. */
static bool give_masses(struct input *input)
{
    char gm[KDK_NUMBER_SIZE];
    kdk_io_format_number(gm, 1 / (double)input->count);
    const size_t size = strlen(gm) + 1;
    if (!(input->made_text = kdkio_allocate(BLOCK_ROWS, size))) return false;
    for (size_t row = 0; row < BLOCK_ROWS; row++) memcpy(input->made_text + row * size, gm, size);
    return kdkio_schema_add_text(&input->schema, "gm");
}

static bool open_bodies(struct input *input, const struct options *options)
{
    if (input->reader) return true;
    if (options->bodies) return kdkio_input_open(input, options->bodies, options, false);
    *input = (struct input){.name = "`generate`", .count = (size_t)options->generate.count, .frames = 1};
    return kdkio_schema_start(&input->schema, 3, true, false) &&
           (strcmp(options->generate.kind, "plummer") != 0 || give_masses(input));
}

static bool begin_afresh(kdk_job *job)
{
    char folder[PATH_MAX];
    job->options.is_first_order =
        job->options.forces.count && kdk_force_describe(job->forces.laws[0])->kind == KDK_LAW_RATE;
    return (job->restart.folder = kdkio_copy_string(getcwd(folder, sizeof folder) ? folder : ".")) &&
           open_bodies(&job->input, &job->options) && kdkio_recognize_output(&job->input) &&
           kdkio_warnings_add(&job->restart.warnings, &job->input.warnings);
}

static bool make_schedule(kdk_job *job)
{
    return kdkio_schedule_make(&job->schedule, &job->options, job->restart.track_every, NULL);
}

static bool take_backend(const kdk_job *job)
{
    size_t turn;
    if (!kdkio_ranks_place_on_machine(&job->ranks, &turn)) return false;
    kdk_set_device_turn(turn);
    return kdkio_check_name("backend", setting_text(&job->options, "backend"));
}

/* What can be refused before the bodies are read is. A new run's schedule depends on their units and time. */
static bool prepare(kdk_job *job)
{
    const struct options *options = &job->options;
    if (options->plot && !(has_setting(options, "section") ? job->events.sink : job->output.sink) &&
        writes_files(job) &&
        !kdkio_warn_of(&job->restart.warnings, "%s is not drawn: only the command draws a `plot`",
                       options->plot))
        return false;
    return take_backend(job) && kdkio_forces_open(&job->forces, &options->forces) &&
           (!job->resumed || make_schedule(job)) && kdkio_check_files(job) &&
           (!options->checkpoint || kdkio_note_plugins(job)) && (job->resumed || begin_afresh(job)) &&
           kdkio_settle_units(job) && kdkio_settle_start(job) && make_schedule(job);
}

/* An animation, or a picture of a few bodies' tracks, needs frames even if the output has no snapshots. */
static void plan_tracks(kdk_job *job)
{
    const struct options *options = &job->options;
    bool few = job->input.count <= KDK_FEW_BODIES;
    if (!options->plot || has_setting(options, "section") ||
        !(few || kdkio_has_extension(options->plot, ".gif")) || options_want_snapshots(options) ||
        options_halve_steps(options) ||
        (options_give_ends(options) ? options->until.column != NULL : job->schedule.steps == NOT_GIVEN))
        return;
    int64_t frames = few ? TRACK_FRAMES : ANIMATION_FRAMES;
    job->restart.track_every = options_give_ends(options) ? frames : job->schedule.steps / frames + 1;
}

static bool load(kdk_job *job)
{
    if (!job->resumed) plan_tracks(job);
    const bool loaded = kdkio_load_in_precision(job) && kdkio_check_start(job);
    kdkio_input_release(&job->input);
    return loaded && kdkio_warnings_add(&job->restart.warnings, &job->input.warnings) &&
           (!job->partition.has_orbits ||
            kdkio_description_set(job->restart.description, "elements", "true")) &&
           kdkio_note_tables(job) && kdkio_check_reach(job) &&
           (!options_only_evaluate(&job->options) ||
            kdkio_library_ok(kdk_system_mark_outside(job->partition.system))) &&
           kdkio_frame_plan_make(&job->plan, &job->partition);
}

static bool find_types(kdk_job *job)
{
    if (!job->options.output || !kdkio_format_to_write(job->options.output)->needs_types) return true;
    int columns = job->plan.schema.texts;
    kdkio_scan_cells(job->plan.cells, job->partition.count, columns, job->stats);
    return kdkio_ranks_max(&job->ranks, (double *)job->stats,
                           columns * (int)(sizeof *job->stats / sizeof(double)));
}

static bool plan_output(kdk_job *job)
{
    json_t *lasting = kdkio_description_without(job->restart.description, DELIVERY);
    job->contents = (struct contents){.options = &job->options,
                                      .schedule = &job->schedule,
                                      .forces = &job->forces,
                                      .schema = &job->plan.schema,
                                      .bodies = job->partition.total,
                                      .method = kdk_system_method(job->partition.system),
                                      .description = lasting ? kdkio_print_json(lasting) : NULL,
                                      .stats = job->stats};
    json_decref(lasting);
    return job->contents.description && kdkio_check_contents(job) && find_types(job) &&
           (!writes_files(job) || kdkio_output_announce(&job->output, &job->contents)) &&
           kdkio_section_plan(job);
}

void kdkio_run_job(kdk_job *job)
{
    kdk_io_reserve_standard_descriptors();
    job->forces.units = &job->options.units;
    job->forces.folder = job->restart.folder;
    if (prepare(job) && load(job) && plan_output(job) && kdkio_step_to_end(job) && kdkio_summarize(job)) {
        job->system = job->partition.system;
        job->partition.system = NULL;
    }
    kdkio_output_close(&job->output);
    kdkio_output_close(&job->events);
    kdkio_journal_close(&job->journal);
    kdkio_journal_close(&job->section.journal);
    kdkio_buffer_free(&job->section.block);
    kdkio_schema_free(&job->section.schema);
    kdkio_partition_free(&job->partition);
    kdkio_energy_free(&job->start);
    kdkio_frame_plan_free(&job->plan);
    free((char *)job->contents.description);
}
