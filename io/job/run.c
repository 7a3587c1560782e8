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
    struct order order;
    bool resumed;
    struct schedule schedule;
    struct inside inside;
    struct share share;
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
    const struct options *options = run->order.options;
    bool few = run->order.input->count <= KDK_FEW_BODIES;
    if (!options->plot || options->section || !(few || kdkio_has_extension(options->plot, ".gif")) ||
        options_want_snapshots(options) || options_halve_steps(options) ||
        (options_give_ends(options) ? options->until.column != NULL : run->schedule.steps == NOT_GIVEN))
        return;
    int64_t frames = few ? TRACK_FRAMES : ANIMATION_FRAMES;
    run->order.restart->track_every = options_give_ends(options) ? frames : run->schedule.steps / frames + 1;
}

static bool begin_afresh(struct run *run)
{
    const struct order *order = &run->order;
    struct restart_info *restart = order->restart;
    char folder[PATH_MAX];
    order->options->is_first_order = kdkio_forces_are_rates(order->forces);
    return (restart->folder = kdkio_copy_string(getcwd(folder, sizeof folder) ? folder : ".")) &&
           open_bodies(order->input, order->options) &&
           kdkio_warnings_add(&restart->warnings, &order->input->warnings) &&
           (json_object_get(restart->description, "t0") ||
            kdkio_doubt_start(order->input, order->forces, &restart->warnings));
}

static bool make_schedule(struct run *run)
{
    return kdkio_schedule_make(&run->schedule, run->order.options, run->order.restart->track_every, NULL);
}

static bool check_files(const struct run *run)
{
    return kdkio_check_files(&run->schedule, run->order.restart, run->order.ranks, run->resumed);
}

/* What can be refused before the bodies are read is, unless it depends on their units. */
static bool prepare(struct run *run)
{
    const struct order *order = &run->order;
    const struct options *options = order->options;
    if (options->plot && !(options->section ? order->events : order->output)->sink &&
        order->ranks->index == 0 &&
        !kdkio_warn_of(&order->restart->warnings, "%s is not drawn: only the command draws a `plot`",
                       options->plot))
        return false;
    const bool awaits_units = options->awaits_units;
    return (awaits_units || make_schedule(run)) && kdkio_check_name("backend", options->backend) &&
           kdkio_forces_open(order->forces, &options->forces) && kdkio_spare_tables(options, order->forces) &&
           (awaits_units || check_files(run)) &&
           (!options->checkpoint ||
            kdkio_note_plugins(order->restart, options, order->forces, run->resumed)) &&
           (run->resumed || begin_afresh(run)) && kdkio_settle_units(order) &&
           (!awaits_units || (make_schedule(run) && check_files(run)));
}

static bool load(struct run *run)
{
    const struct order *order = &run->order;
    if (!run->resumed) plan_tracks(run);
    const bool loaded = kdkio_load_in_range(&run->inside, order, &run->schedule, &run->share, &run->start);
    kdkio_input_release(order->input);
    return loaded && kdkio_warnings_add(&order->restart->warnings, &order->input->warnings) &&
           (!run->share.has_orbits ||
            kdkio_description_set(order->restart->description, "elements", "true")) &&
           kdkio_note_tables(order->restart, order->forces, run->share.system, run->resumed,
                             order->options->allow_changed_force) &&
           kdkio_check_reach_inside(&run->inside, run->share.system, order->restart) &&
           kdkio_frame_plan_make(&run->plan, &run->share, order->options);
}

static bool find_types(struct run *run)
{
    const char *output = run->order.options->output;
    if (!output || !kdkio_format_to_write(output)->needs_types) return true;
    int columns = run->plan.schema.texts;
    kdkio_scan_cells(run->plan.cells, run->share.count, columns, run->stats);
    return kdkio_ranks_max(run->order.ranks, (double *)run->stats,
                           columns * (int)(sizeof *run->stats / sizeof(double)));
}

static bool plan_output(struct run *run)
{
    const struct order *order = &run->order;
    json_t *lasting = kdkio_description_without(order->restart->description, DELIVERY);
    run->description = lasting ? kdkio_print_json(lasting) : NULL;
    json_decref(lasting);
    run->contents = (struct contents){.options = order->options,
                                      .schedule = &run->schedule,
                                      .forces = order->forces,
                                      .schema = &run->plan.schema,
                                      .bodies = run->share.total,
                                      .method = kdk_system_method(run->share.system),
                                      .description = run->description,
                                      .stats = run->stats};
    return run->description &&
           kdkio_check_contents(&run->contents, &run->plan, &run->share, order->restart) && find_types(run) &&
           (order->ranks->index != 0 || kdkio_output_announce(order->output, &run->contents)) &&
           kdkio_section_plan(&run->section, &run->contents, &run->share, order->events);
}

static char *finish(struct run *run)
{
    const struct order *order = &run->order;
    struct run_parts parts = {.options = run->inside.options,
                              .schedule = &run->inside.schedule,
                              .share = &run->share,
                              .start = &run->start,
                              .plan = &run->plan,
                              .restart = order->restart,
                              .output = order->output,
                              .section = &run->section,
                              .observer = order->observer,
                              .observer_context = order->observer_context,
                              .resumed = run->resumed};
    double seconds;
    if (!kdkio_step_to_end(&parts, &seconds)) return NULL;
    return kdkio_summarize(&run->schedule, order->forces, &run->share, &run->start, order->restart, seconds,
                           run->section.count);
}

bool kdkio_run_order(const struct order *order, char **summary, kdk_system **system)
{
    kdk_io_reserve_standard_descriptors();
    struct run *run = kdkio_allocate(1, sizeof *run);
    if (!run) return false;
    run->order = *order;
    run->resumed = order->input->record_size;
    order->forces->units = &order->options->units;
    order->forces->folder = order->restart->folder;
    if (prepare(run) && load(run) && plan_output(run) && (*summary = finish(run))) {
        *system = run->share.system;
        run->share.system = NULL;
    }
    kdkio_output_close(order->output);
    kdkio_output_close(order->events);
    kdkio_section_free(&run->section);
    kdkio_share_free(&run->share);
    kdkio_energy_free(&run->start);
    kdkio_frame_plan_free(&run->plan);
    kdkio_inside_free(&run->inside);
    free(run->description);
    free(run);
    return !kdkio_has_failed();
}
