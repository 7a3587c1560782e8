#include "io/job/run.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/base/failure.h"
#include "io/base/paths.h"
#include "io/description/description.h"
#include "io/description/key.h"
#include "io/description/rules.h"
#include "io/files/formats.h"
#include "io/job/preflight.h"
#include "io/job/rescaling.h"
#include "io/job/resume.h"
#include "io/job/stepping.h"
#include "io/job/summary.h"
#include "io/job/units.h"
#include "io/table/column_types.h"

enum { TRACK_FRAMES = 2000, ANIMATION_FRAMES = 100 };

struct run {
    struct job_setup setup;
    bool resumed;
    struct schedule schedule;
    struct scaled_run scaled;
    struct partition partition;
    struct energies start;
    struct frame_plan plan;
    struct contents contents;
    struct section section;
    struct column_stats stats[MAX_COLUMNS];
    char *description;
};

static bool open_bodies(struct input *input, const struct options *options)
{
    if (input->reader) return true;
    if (options->bodies) return kdkio_input_open(input, options->bodies, options, false);
    *input = (struct input){.name = "`generate`", .count = (size_t)options->generate.count, .frames = 1};
    return kdkio_schema_start(&input->schema, 3, true, false);
}

/* An animation, or a picture of a few bodies' tracks, needs frames even if the output has no snapshots. */
static void plan_tracks(struct run *run)
{
    const struct options *options = run->setup.options;
    bool few = run->setup.input->count <= KDK_FEW_BODIES;
    if (!options->plot || options->section || !(few || kdkio_has_extension(options->plot, ".gif")) ||
        options_want_snapshots(options) || options_halve_steps(options) ||
        (options_give_ends(options) ? options->until.column != NULL : run->schedule.steps == NOT_GIVEN))
        return;
    int64_t frames = few ? TRACK_FRAMES : ANIMATION_FRAMES;
    run->setup.restart->track_every = options_give_ends(options) ? frames : run->schedule.steps / frames + 1;
}

static bool begin_afresh(struct run *run)
{
    const struct job_setup *setup = &run->setup;
    struct restart_info *restart = setup->restart;
    char folder[PATH_MAX];
    setup->options->is_first_order = kdkio_forces_are_rates(setup->forces);
    return (restart->folder = kdkio_copy_string(getcwd(folder, sizeof folder) ? folder : ".")) &&
           open_bodies(setup->input, setup->options) &&
           kdkio_warnings_add(&restart->warnings, &setup->input->warnings) &&
           (json_object_get(restart->description, "t0") ||
            kdkio_warn_of_start(setup->input, setup->forces, &restart->warnings));
}

static bool make_schedule(struct run *run)
{
    return kdkio_schedule_make(&run->schedule, run->setup.options, run->setup.restart->track_every, NULL);
}

static bool check_files(const struct run *run)
{
    return kdkio_check_files(&run->schedule, run->setup.restart, run->setup.ranks, run->resumed);
}

/* What can be refused before the bodies are read is, unless it depends on their units. */
static bool prepare(struct run *run)
{
    const struct job_setup *setup = &run->setup;
    const struct options *options = setup->options;
    if (options->plot && !(options->section ? setup->events : setup->output)->sink &&
        setup->ranks->index == 0 &&
        !kdkio_warn_of(&setup->restart->warnings, "%s is not drawn: only the command draws a `plot`",
                       options->plot))
        return false;
    const bool awaits_units = options->awaits_units;
    return (awaits_units || make_schedule(run)) && kdkio_check_name("backend", options->backend) &&
           kdkio_forces_open(setup->forces, &options->forces) && kdkio_spare_tables(options, setup->forces) &&
           (awaits_units || check_files(run)) &&
           (!options->checkpoint ||
            kdkio_note_plugins(setup->restart, options, setup->forces, run->resumed)) &&
           (run->resumed || begin_afresh(run)) && kdkio_settle_units(setup) &&
           (!awaits_units || (make_schedule(run) && check_files(run)));
}

static bool load(struct run *run)
{
    const struct job_setup *setup = &run->setup;
    if (!run->resumed) plan_tracks(run);
    const bool loaded =
        kdkio_load_in_range(&run->scaled, setup, &run->schedule, &run->partition, &run->start);
    kdkio_input_release(setup->input);
    return loaded && kdkio_warnings_add(&setup->restart->warnings, &setup->input->warnings) &&
           (!run->partition.has_orbits ||
            kdkio_description_set(setup->restart->description, "elements", "true")) &&
           kdkio_note_tables(setup->restart, setup->forces, run->partition.system, run->resumed,
                             setup->options->allow_changed_force) &&
           kdkio_check_reach_at_scale(&run->scaled, run->partition.system, setup->restart) &&
           kdkio_frame_plan_make(&run->plan, &run->partition, setup->options);
}

static bool find_types(struct run *run)
{
    const char *output = run->setup.options->output;
    if (!output || !kdkio_format_to_write(output)->needs_types) return true;
    int columns = run->plan.schema.texts;
    kdkio_scan_cells(run->plan.cells, run->partition.count, columns, run->stats);
    return kdkio_ranks_max(run->setup.ranks, (double *)run->stats,
                           columns * (int)(sizeof *run->stats / sizeof(double)));
}

static bool plan_output(struct run *run)
{
    const struct job_setup *setup = &run->setup;
    json_t *lasting = kdkio_description_without(setup->restart->description, DELIVERY);
    run->description = lasting ? kdkio_print_json(lasting) : NULL;
    json_decref(lasting);
    run->contents = (struct contents){.options = setup->options,
                                      .schedule = &run->schedule,
                                      .forces = setup->forces,
                                      .schema = &run->plan.schema,
                                      .bodies = run->partition.total,
                                      .method = kdk_system_method(run->partition.system),
                                      .description = run->description,
                                      .stats = run->stats};
    return run->description &&
           kdkio_check_contents(&run->contents, &run->plan, &run->partition, setup->restart) &&
           find_types(run) &&
           (setup->ranks->index != 0 || kdkio_output_announce(setup->output, &run->contents)) &&
           kdkio_section_plan(&run->section, &run->contents, &run->partition, setup->events);
}

static char *finish(struct run *run)
{
    const struct job_setup *setup = &run->setup;
    struct run_parts parts = {.options = run->scaled.options,
                              .schedule = &run->scaled.schedule,
                              .partition = &run->partition,
                              .start = &run->start,
                              .plan = &run->plan,
                              .restart = setup->restart,
                              .output = setup->output,
                              .section = &run->section,
                              .observer = setup->observer,
                              .observer_context = setup->observer_context,
                              .resumed = run->resumed};
    double seconds;
    if (!kdkio_step_to_end(&parts, &seconds)) return NULL;
    return kdkio_summarize(&run->schedule, setup->forces, &run->partition, &run->start, setup->restart,
                           seconds, run->section.count);
}

bool kdkio_run_job(const struct job_setup *setup, char **summary, kdk_system **system)
{
    kdk_io_reserve_standard_descriptors();
    struct run *run = kdkio_allocate(1, sizeof *run);
    if (!run) return false;
    run->setup = *setup;
    run->resumed = setup->input->record_size;
    setup->forces->units = &setup->options->units;
    setup->forces->folder = setup->restart->folder;
    if (prepare(run) && load(run) && plan_output(run) && (*summary = finish(run))) {
        *system = run->partition.system;
        run->partition.system = NULL;
    }
    kdkio_output_close(setup->output);
    kdkio_output_close(setup->events);
    kdkio_section_free(&run->section);
    kdkio_partition_free(&run->partition);
    kdkio_energy_free(&run->start);
    kdkio_frame_plan_free(&run->plan);
    kdkio_scaled_run_free(&run->scaled);
    free(run->description);
    free(run);
    return !kdkio_has_failed();
}
