#include "io/bodies/configure.h"

#include <math.h>

#include "io/base/failure.h"
#include "io/bodies/tables.h"
#include "io/description/lists.h"

static bool try_name(kdk_status (*choose)(kdk_system *, const char *), const char *name,
                     kdk_precision precision)
{
    kdk_system *empty = NULL;
    bool known =
        kdkio_library_ok(kdk_system_create(&empty, 0, 1, precision)) && kdkio_library_ok(choose(empty, name));
    kdk_system_destroy(empty);
    return known;
}

bool kdkio_check_method(const struct options *options)
{
    return try_name(kdk_system_set_method, options->method, options->precision);
}

bool kdkio_check_backend(const struct options *options)
{
    return try_name(kdk_system_set_backend, options->backend, options->precision);
}

static bool attach_forces(kdk_system *system, const struct forces *forces, const struct bindings *bindings,
                          const struct schema *schema)
{
    for (int i = 0; i < forces->list->count; i++) {
        const struct force_entry *entry = &forces->list->entries[i];
        if (!kdkio_library_ok(kdk_system_attach_force(system, forces->laws[i]))) return false;
        for (const struct assignment *set = entry->assignments; set < entry->assignments + entry->count;
             set++)
            if (!isnan(set->quantity.value) && !kdkio_library_ok(kdk_system_set_parameter(
                                                   system, (size_t)i, set->parameter, set->quantity.value)))
                return false;
    }
    for (const struct binding *binding = bindings->list; binding < bindings->list + bindings->count;
         binding++)
        if (binding->force != BINDS_CLOCK &&
            !kdkio_library_ok(kdk_system_bind_parameter(system, (size_t)binding->force, binding->parameter,
                                                        schema->names[binding->column])))
            return false;
    return kdkio_give_tables(system, forces);
}

static bool check_order(const kdk_system *system, const struct options *options, const struct input *input)
{
    const struct schema *schema = &input->schema;
    char velocity[STATE_NAME_SIZE];
    kdkio_state_name(velocity, schema->numbered, true, 0);
    if (!kdk_system_is_first_order(system))
        return schema->has_velocity ||
               fail("%s has no column %s; each position needs a velocity, unless the system is first-order",
                    input->name, velocity);
    return !schema->has_velocity || options->generate.kind ||
           fail("%s has a column %s, but %s is a first-order system, which has positions only; "
                "rename or drop the velocities",
                input->name, velocity, options->forces.entries[0].name);
}

static bool set_walls(kdk_system *system, const struct options *options)
{
    const struct box *box = &options->box;
    int dimension = kdk_system_dimension(system);
    if (box->axes > 1 && box->axes != dimension)
        return fail_usage("`box` has %d ranges, but the bodies have %d axes; give one, or one for each",
                          box->axes, dimension);
    for (int axis = 0; axis < box->axes; axis++)
        if (!kdkio_library_ok(kdk_system_set_walls(system, box->axes == 1 ? KDK_ALL_AXES : axis,
                                                   box->walls[axis][0], box->walls[axis][1],
                                                   options->boundary)))
            return false;
    return true;
}

static bool set_accuracy(kdk_system *system, const struct options *options)
{
    int halvings = options->adapts ? 0 : (int)options->max_halvings;
    return (isnan(options->tolerance) ||
            kdkio_library_ok(kdk_system_set_tolerance(system, options->tolerance, halvings))) &&
           kdkio_library_ok(
               kdk_system_limit_steps(system, fmax(options->max_step, 0),
                                      options->max_steps == NOT_GIVEN ? 0 : options->max_steps)) &&
           (!options->estimate_error || kdkio_library_ok(kdk_system_estimate_error(system)));
}

static bool set_extras(kdk_system *system, const struct options *options)
{
    const char *name;
    for (size_t i = 0; (name = kdk_tracked_name(i)); i++)
        if (kdkio_is_listed(options->track, name) && !kdkio_library_ok(kdk_system_track(system, name)))
            return false;
    return (isnan(options->stop_beyond) ||
            kdkio_library_ok(kdk_system_stop_beyond(system, options->stop_beyond))) &&
           (isnan(options->stop_within) ||
            kdkio_library_ok(kdk_system_stop_within(system, options->stop_within))) &&
           set_accuracy(system, options);
}

bool kdkio_configure(kdk_system *system, const struct options *options, const struct forces *forces,
                     const struct bindings *bindings, const struct input *input)
{
    return kdkio_library_ok(kdk_system_set_method(system, options->method)) &&
           kdkio_library_ok(kdk_system_set_backend(system, options->backend)) &&
           kdkio_library_ok(kdk_system_set_threads(system, (int)options->threads)) &&
           (options->t0.column || kdkio_library_ok(kdk_system_set_time(system, options->t0.value))) &&
           (isnan(options->dt.value) || kdkio_library_ok(kdk_system_set_dt(system, options->dt.value))) &&
           attach_forces(system, forces, bindings, &input->schema) && check_order(system, options, input) &&
           set_walls(system, options) && set_extras(system, options) &&
           kdkio_library_ok(kdk_system_prepare(system));
}
