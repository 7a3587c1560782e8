/* The forces of a job, and their parameters. */
#include <math.h>
#include <string.h>

#include "cli/job.h"
#include "cli/report.h"

/* Any value that is in range shows whether the force has a parameter of this name. */
static double some_valid_value(const kdk_force *force, const char *name)
{
    const kdk_parameter *parameter;
    for (size_t i = 0; (parameter = kdk_force_parameter(force, i)); i++)
        if (strcmp(parameter->name, name) == 0) return nextafter(parameter->minimum, parameter->maximum);
    return 0;
}

bool job_open_forces(struct job *job)
{
    for (int i = 0; i < job->options.force_count; i++) {
        const struct spec *spec = &job->options.forces[i];
        if (!library_ok(kdk_force_open(&job->forces[i], spec->name))) return false;
        for (const struct setting *given = spec->settings; given < spec->settings + spec->count; given++) {
            double value =
                given->quantity.column ? some_valid_value(job->forces[i], given->key) : given->quantity.value;
            if (!library_ok(kdk_force_check_value(job->forces[i], given->key, value))) return false;
        }
    }
    return true;
}

static bool selects_sources(const struct job *job, int force, size_t index)
{
    return index == 0 && kdk_force_describe(job->forces[force])->kind == KDK_LAW_PAIR;
}

struct quantity job_parameter(const struct job *job, int force, size_t index)
{
    const kdk_parameter *parameter = kdk_force_parameter(job->forces[force], index);
    const struct spec *spec = &job->options.forces[force];
    for (int i = 0; i < spec->count; i++)
        if (strcmp(spec->settings[i].key, parameter->name) == 0) return spec->settings[i].quantity;
    return (struct quantity){parameter->default_value,
                             selects_sources(job, force, index) ? parameter->name : NULL};
}

static bool bind(struct job *job, struct binding binding, const char *column)
{
    const struct schema *schema = &job->bodies.schema;
    binding.column = schema_find(schema, column);
    if (binding.column < schema->numbers)
        return fail("%s has no column '%s' for %s %s; its columns beside the state are: %s", job->bodies.name,
                    column, binding.force == BINDS_DT ? "the step" : job->options.forces[binding.force].name,
                    binding.parameter, schema_list(schema, schema->numbers));
    job->bindings[job->binding_count++] = binding;
    return true;
}

bool job_find_bindings(struct job *job)
{
    for (int force = 0; force < job->options.force_count; force++) {
        const kdk_parameter *parameter;
        for (size_t i = 0; (parameter = kdk_force_parameter(job->forces[force], i)); i++) {
            const char *column = job_parameter(job, force, i).column;
            struct binding binding = {force, parameter->name, NO_COLUMN, selects_sources(job, force, i)};
            if (column && !bind(job, binding, column)) return false;
        }
    }
    const char *dt = job->options.dt.column;
    return !dt || bind(job, (struct binding){BINDS_DT, "dt", NO_COLUMN, false}, dt);
}

bool job_attach_forces(struct job *job)
{
    for (int i = 0; i < job->options.force_count; i++) {
        const struct spec *spec = &job->options.forces[i];
        if (!library_ok(kdk_system_attach_force(job->system, job->forces[i]))) return false;
        for (const struct setting *given = spec->settings; given < spec->settings + spec->count; given++)
            if (!given->quantity.column && !library_ok(kdk_system_set_parameter(
                                               job->system, (size_t)i, given->key, given->quantity.value)))
                return false;
    }
    for (const struct binding *binding = job->bindings; binding < job->bindings + job->binding_count;
         binding++)
        if (binding->force != BINDS_DT &&
            !library_ok(kdk_system_bind_parameter(job->system, (size_t)binding->force, binding->parameter,
                                                  job->bodies.schema.names[binding->column])))
            return false;
    return true;
}
