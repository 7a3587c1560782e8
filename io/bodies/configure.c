/* Hands a job's options to a system that has its bodies, at that system's scale. */
#include "io/bodies/bodies.h"

#include <math.h>

#include <kickdrift/private.h>

#include "io/base/failure.h"
#include "io/description/key.h"
#include "io/units/events.h"

static bool attach_forces(const struct partition *partition)
{
    kdk_system *system = partition->system;
    const struct forces *forces = partition->forces;
    for (int i = 0; i < forces->list->count; i++) {
        if (!kdkio_library_ok(kdk_system_attach_force(system, law_at_scale(forces, i)))) return false;
        FOR_ASSIGNMENTS(set, &forces->list->entries[i]) {
            double value = set->quantity.value;
            if (!isnan(value) &&
                !(kdkio_parameter_at_scale(forces, i, set->parameter, &value) &&
                  kdkio_library_ok(kdk_system_set_parameter(system, (size_t)i, set->parameter, value))))
                return false;
        }
    }
    for (const struct binding *one = partition->bindings; one < partition->bindings + partition->bound; one++)
        if (one->force >= 0 &&
            !kdkio_library_ok(kdk_system_bind_parameter(system, (size_t)one->force, one->parameter,
                                                        partition->schema->names[one->column])))
            return false;
    return kdkio_give_tables(system, forces);
}

static bool check_order(const kdk_system *system, const struct options *options, const struct input *input)
{
    const struct schema *schema = &input->schema;
    char velocity[STATE_NAME_SIZE];
    kdkio_state_name(velocity, schema->numbered, true, 0);
    if (!kdk_system_is_first_order(system))
        return schema->has_velocity || (options_only_evaluate(options) && !has_setting(options, "actions")) ||
               fail("%s has no column %s; each position needs a velocity, unless the system is first-order",
                    input->name, velocity);
    return !schema->has_velocity || options->generate.kind ||
           fail("%s has a column %s, but %s is a first-order system, which has positions only; "
                "rename or drop the velocities",
                input->name, velocity, options->forces.entries[0].name);
}

static bool set_walls(kdk_system *system, const struct options *options, double length)
{
    const struct box *box = &options->box;
    int dimension = kdk_system_dimension(system);
    if (box->axes > 1 && box->axes != dimension)
        return fail_usage("`box` has %d ranges, but the bodies have %d axes; give one, or one for each",
                          box->axes, dimension);
    for (int axis = 0; axis < box->axes; axis++)
        if (!kdkio_library_ok(kdk_system_set_walls(system, box->axes == 1 ? KDK_ALL_AXES : axis,
                                                   box->walls[axis][0] / length, box->walls[axis][1] / length,
                                                   options->boundary)))
            return false;
    return true;
}

/* With several sources, each one's columns have its name, or its row if that would make a poor column's. */
static bool track_closest(const struct partition *partition, const char *source, bool is_one_of_several)
{
    if (has_setting(partition->options, "systems"))
        return fail_conflict("`systems` can track energy, lyapunov and megno, but not " CLOSEST);
    char label[KDK_NUMBER_SIZE] = "", closest[3 * KDK_NUMBER_SIZE];
    /* Among sources, a plain "center" may be the name of one. */
    const size_t digits = strspn(source, "0123456789");
    const bool is_center = digits ? strcmp(source + digits, ".center") == 0
                                  : !partition->sources.count && strcmp(source, "center") == 0;
    if (is_center || (kdk_system_paths(partition->system) &&
                      !kdkio_sources_count_named(&partition->sources, source, (size_t[2]){0}))) {
        snprintf(closest, sizeof closest, CLOSEST ":%.64s", source);
        return kdkio_library_ok(kdk_system_track(partition->system, closest));
    }
    size_t row;
    if (!kdkio_sources_find(&partition->sources, "`track` " CLOSEST, source, &row)) return false;
    if (sscanf(source, "%31[A-Za-z0-9]", label) != 1 || strcmp(label, source) != 0)
        snprintf(label, sizeof label, "%zu", row);
    snprintf(closest, sizeof closest, CLOSEST ":%zu%s%s", kdkio_partition_place(partition, row),
             is_one_of_several ? "=" : "", is_one_of_several ? label : "");
    return kdkio_library_ok(kdk_system_track(partition->system, closest));
}

static bool set_tracking(const struct partition *partition, const struct options *options)
{
    const char *name, *source;
    for (size_t i = 0; (name = json_string_value(json_array_get(options->track, i))); i++)
        if (!((source = kdkio_closest_source(name))
                  ? track_closest(partition, source, kdkio_count_closest(options->track) > 1)
                  : kdkio_library_ok(kdk_system_track(partition->system, name))))
            return false;
    return true;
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

static bool apply_setting(const struct partition *partition, const kdk_setting *setting)
{
    kdk_system *system = partition->system;
    const json_t *value = json_object_get(partition->options->description, setting->key);
    const char *text = json_string_value(value), *radii = options_radii(partition->options);
    if (!value || json_is_false(value) || strcmp(setting->key, "systems") == 0) return true;
    if (strcmp(setting->kind, "event") == 0) return set_event(system, setting->key, text, partition->forces);
    const bool names_radii = strcmp(setting->key, "stop_within") == 0 && text;
    if ((names_radii || strcmp(setting->key, "merge") == 0) &&
        !kdkio_library_ok(kdk_system_stop_within_sources(
            system, partition->schema->names[kdkio_schema_find(partition->schema, radii)])))
        return false;
    if (names_radii) return true;
    const double number =
        json_is_true(value) ? 1 : json_number_value(value) / scale_of(partition, setting->dimension);
    return kdkio_library_ok(kdk_system_configure(system, setting->key, number, text));
}

/* A run goes on with the method that `adaptive` picked for it. Before checkpoints told that, it was the first
 * pair that fits. */
static bool keep_method(kdk_system *system, const struct input *input)
{
    if (!input->record_size || !kdk_system_is_adaptive(system)) return true;
    if (input->method) return kdkio_library_ok(kdk_system_set_method(system, input->method));
    return strcmp(kdk_system_method(system), "taylor") != 0 ||
           (!kdk_system_set_method(system, "rkn8") && !kdk_system_prepare(system)) ||
           kdkio_library_ok(kdk_system_set_method(system, "dop853"));
}

bool kdkio_configure(const struct partition *partition)
{
    kdk_system *system = partition->system;
    const struct options *options = partition->options;
    const double tick = scale_of(partition, "T");
    bool done =
        (options->t0.column || kdkio_library_ok(kdk_system_set_time(system, options->t0.value / tick))) &&
        (isnan(options->dt.value) || kdkio_library_ok(kdk_system_set_dt(system, options->dt.value / tick))) &&
        attach_forces(partition) && check_order(system, options, partition->input);
    for (size_t i = 0; done && kdk_setting_at(i); i++) done = apply_setting(partition, kdk_setting_at(i));
    return done && set_walls(system, options, scale_of(partition, "L")) && set_tracking(partition, options) &&
           keep_method(system, partition->input) && kdkio_library_ok(kdk_system_prepare(system));
}
