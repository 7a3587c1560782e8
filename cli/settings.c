/* Hands a job's options to its system. */
#include <math.h>

#include "cli/job.h"
#include "cli/report.h"

static bool choose_names(const struct options *options, kdk_system *system)
{
    return library_ok(kdk_system_set_method(system, options->method)) &&
           library_ok(kdk_system_set_backend(system, options->backend));
}

bool job_check_names(const struct job *job)
{
    kdk_system *empty = NULL;
    bool known = library_ok(kdk_system_create(&empty, 0, 1, job->options.precision)) &&
                 choose_names(&job->options, empty);
    kdk_system_destroy(empty);
    return known;
}

static bool check_order(const struct job *job)
{
    const struct schema *schema = &job->bodies.schema;
    char velocity[STATE_NAME_SIZE];
    state_name(velocity, schema->numbered, true, 0);
    if (!kdk_system_is_first_order(job->system))
        return schema->has_velocity ||
               fail("%s has no column %s; each position needs a velocity, unless the system is first-order",
                    job->bodies.name, velocity);
    return !schema->has_velocity || job->options.kind ||
           fail("%s has a column %s, but %s is a first-order system, which has positions only; "
                "rename or drop the velocities",
                job->bodies.name, velocity, job->options.forces[0].name);
}

static bool set_walls(const struct options *options, kdk_system *system)
{
    int axes = options->box_axes, dimension = kdk_system_dimension(system);
    if (axes > 1 && axes != dimension)
        return fail_usage("--box has %d ranges, but the bodies have %d axes; give one, or one for each", axes,
                          dimension);
    for (int axis = 0; axis < axes; axis++)
        if (!library_ok(kdk_system_set_walls(system, axes == 1 ? KDK_ALL_AXES : axis, options->box[axis][0],
                                             options->box[axis][1], options->boundary)))
            return false;
    return true;
}

static bool set_extras(const struct options *options, kdk_system *system)
{
    for (int i = 0; i < TRACKED_QUANTITIES; i++)
        if (options->track[i] && !library_ok(kdk_system_track(system, tracked_names[i]))) return false;
    int halvings = options->max_halvings == NOT_GIVEN ? 0 : (int)options->max_halvings;
    return (isnan(options->stop_beyond) ||
            library_ok(kdk_system_stop_beyond(system, options->stop_beyond))) &&
           (isnan(options->stop_within) ||
            library_ok(kdk_system_stop_within(system, options->stop_within))) &&
           (isnan(options->tolerance) ||
            library_ok(kdk_system_set_tolerance(system, options->tolerance, halvings)));
}

bool job_configure(struct job *job)
{
    const struct options *options = &job->options;
    kdk_system *system = job->system;
    return choose_names(options, system) &&
           library_ok(kdk_system_set_threads(system, (int)options->threads)) &&
           library_ok(kdk_system_set_time(system, options->t0)) &&
           (options->dt.column || library_ok(kdk_system_set_dt(system, options->dt.value))) &&
           job_attach_forces(job) && check_order(job) && set_walls(options, system) &&
           set_extras(options, system) && library_ok(kdk_system_prepare(system));
}
