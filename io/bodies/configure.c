#include "io/bodies/configure.h"

#include <math.h>

#include "io/base/failure.h"
#include "io/bodies/tables.h"
#include "io/description/lists.h"
#include "io/units/events.h"

/* Neighbouring ranks share a machine, so they take its fit devices in turn. */
static bool take_device(kdk_system *system, const struct options *options, const kdk_ranks *ranks)
{
    enum { MOST_DEVICES = 64 };
    if (strcmp(options->backend, "gpu") != 0 || ranks->count == 1) return true;
    const kdk_device_info *device, *fit[MOST_DEVICES];
    size_t count = 0;
    for (size_t i = 0; count < MOST_DEVICES && (device = kdk_device_at(i)); i++)
        if (!device->unfit && (count == 0 || device->is_cpu == fit[0]->is_cpu)) fit[count++] = device;
    return count == 0 ||
           kdkio_library_ok(kdk_system_set_backend(system, fit[(size_t)ranks->index % count]->backend));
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
        if (binding->force >= 0 &&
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

static bool set_tracking(const struct partition *partition, const struct options *options)
{
    const char *name, *source = kdkio_closest_source(options->track);
    for (size_t i = 0; (name = kdk_tracked_name(i)); i++)
        if (kdkio_is_listed(options->track, name) &&
            !kdkio_library_ok(kdk_system_track(partition->system, name)))
            return false;
    if (!source) return true;
    size_t row;
    if (!kdkio_sources_find(&partition->sources, "`track` " CLOSEST, source, &row)) return false;
    char closest[2 * KDK_NUMBER_SIZE];
    snprintf(closest, sizeof closest, CLOSEST ":%zu", kdkio_partition_place(partition, row));
    return kdkio_library_ok(kdk_system_track(partition->system, closest));
}

static bool set_event(kdk_system *system, const char *key, const char *event, const struct forces *forces)
{
    struct units units;
    char plain[KDK_EVENT_SIZE], scaled[KDK_EVENT_SIZE];
    if (forces->units->text || kdkio_event_carries_unit(event)) {
        if (!kdkio_units_at_hand(forces, "an event", &units) || !kdkio_event_in_units(&units, event, plain))
            return false;
        event = plain;
    }
    if (is_rescaled(forces->scale)) {
        if (!kdkio_event_at_scale(forces->scale, event, scaled)) return false;
        event = scaled;
    }
    const kdk_status status = kdk_system_configure(system, key, 0, event);
    return status == KDK_OK || fail_with(status, "`%s`: %s", key, kdk_error_message());
}

static bool apply_setting(kdk_system *system, const kdk_setting *setting, const struct options *options,
                          const struct forces *forces, const struct schema *schema)
{
    const json_t *value = json_object_get(options->description, setting->key);
    const char *text = json_string_value(value), *radii = options->stop_within.column;
    if (!value || json_is_false(value)) return true;
    if (strcmp(setting->kind, "event") == 0) return set_event(system, setting->key, text, forces);
    if (strcmp(setting->key, "stop_within") == 0 && radii)
        return kdkio_library_ok(
            kdk_system_stop_within_sources(system, schema->names[kdkio_schema_find(schema, radii)]));
    return kdkio_library_ok(
        kdk_system_configure(system, setting->key, json_is_true(value) ? 1 : json_number_value(value), text));
}

bool kdkio_configure(const struct partition *partition, const struct options *options,
                     const struct forces *forces, const struct bindings *bindings, const struct input *input)
{
    kdk_system *system = partition->system;
    bool done =
        (options->t0.column || kdkio_library_ok(kdk_system_set_time(system, options->t0.value))) &&
        (isnan(options->dt.value) || kdkio_library_ok(kdk_system_set_dt(system, options->dt.value))) &&
        attach_forces(system, forces, bindings, &input->schema) && check_order(system, options, input);
    for (size_t i = 0; done && kdk_setting_at(i); i++)
        done = apply_setting(system, kdk_setting_at(i), options, forces, &input->schema);
    return done && take_device(system, options, partition->ranks) && set_walls(system, options) &&
           set_tracking(partition, options) && kdkio_library_ok(kdk_system_prepare(system));
}
