/* Finds the columns that keys and parameters name as @column. */
#include "io/bodies/bodies.h"

#include <string.h>

#include "io/base/failure.h"
#include "io/table/continuation.h"
#include "io/units/laws.h"

static bool find_factor(const struct partition *partition, struct binding *binding)
{
    const struct forces *forces = partition->forces;
    char dimension[KDK_DIMENSION_SIZE] = {binding->force == BINDS_RADIUS ? 'L' : 'T'}, use[WHAT_SIZE];
    snprintf(use, sizeof use, "`%s`", binding->parameter);
    return (binding->force < 0 ||
            !(partition->schema->units[binding->column] || is_rescaled(forces->scale)) ||
            kdkio_describe_parameter(forces->laws[binding->force], binding->parameter, dimension, use)) &&
           kdkio_column_factor(partition, binding->column, dimension, use, &binding->factor);
}

/* Does nothing without a column. */
static bool bind(struct partition *partition, struct binding binding, const char *owner, const char *column)
{
    const struct schema *schema = partition->schema;
    if (!column) return true;
    binding.column = kdkio_schema_find(schema, column);
    if (binding.column < schema->numbers) {
        const char *others = kdkio_schema_list(schema, schema->numbers);
        return fail("%s has no column '%s' for %s %s; its columns beside the state are: %s%s",
                    partition->input->name, column, owner, binding.parameter, others,
                    strpbrk(others, "([") ? ". With `units`, what is in brackets is read as a column's unit"
                                          : "");
    }
    if (!find_factor(partition, &binding)) return false;
    /* The system keeps one copy of a column, for all the parameters that read it. */
    for (const struct binding *other = partition->bindings; other < partition->bindings + partition->bound;
         other++)
        if (other->column == binding.column && other->factor != binding.factor &&
            binding.force != BINDS_CLOCK)
            return fail_conflict("the column %s cannot serve both %s and %s, whose dimensions differ",
                                 schema->names[binding.column], other->parameter, binding.parameter);
    partition->bindings[partition->bound++] = binding;
    return true;
}

/* A column dt is the step, in whatever letter case a law spells a parameter of that name. */
static bool has_own_column(const struct schema *schema, const kdk_parameter *parameter)
{
    const int column = kdkio_schema_find(schema, parameter->name);
    return column >= schema->numbers && strcmp(schema->names[column], "dt") != 0;
}

/* Only a run that merges writes gm among its results. */
static bool has_merged_masses(const struct partition *partition)
{
    const struct schema *schema = partition->schema;
    const int gm = kdkio_schema_find(schema, "gm"), hit = kdkio_find_computed(schema, "hit");
    return hit != NO_COLUMN && gm > hit && gm < kdkio_find_computed(schema, "status");
}

bool kdkio_bindings_find(struct partition *partition)
{
    const struct options *options = partition->options;
    const struct forces *forces = partition->forces;
    for (int force = 0; force < options->forces.count; force++) {
        const struct force_entry *entry = &options->forces.entries[force];
        const kdk_parameter *parameter;
        for (size_t i = 0; (parameter = kdk_force_parameter(forces->laws[force], i)); i++) {
            struct binding binding = {force, parameter->name,
                                      .selects_sources = i == 0 && kdkio_force_has_sources(forces, force)};
            const char *column = kdkio_force_parameter(forces, force, i).column;
            if (parameter->flags & KDK_FROM_COLUMN) {
                binding.blank = &parameter->default_value;
                if (!kdkio_assigned(entry, parameter->name) && has_own_column(partition->schema, parameter))
                    column = parameter->name;
            }
            if (binding.selects_sources && !column && has_merged_masses(partition))
                return fail_conflict(
                    "%s is from a run with `merge`, and one number would undo its mergers; give %s %s=@gm",
                    partition->input->name, entry->name, parameter->name);
            if (!bind(partition, binding, entry->name, column)) return false;
        }
        /* That leaves pattern_speed and the tilt. */
        FOR_ASSIGNMENTS(set, entry)
            if (!kdkio_is_parameter(forces->laws[force], set->parameter) &&
                !bind(partition, (struct binding){force, .parameter = set->parameter}, entry->name,
                      set->quantity.column))
                return false;
    }
    return bind(partition,
                (struct binding){BINDS_RADIUS,
                                 .parameter = setting_text(options, "stop_within") ? "stop_within" : "merge"},
                "the radii of", options_radii(options)) &&
           bind(partition, (struct binding){BINDS_CLOCK, "dt", .field = KDK_DT}, "the step",
                options->dt.column) &&
           bind(partition, (struct binding){BINDS_CLOCK, "t0", .field = KDK_TIME}, "the start",
                options->t0.column) &&
           bind(partition, (struct binding){BINDS_CLOCK, "until", .field = KDK_END_TIME}, "the end",
                options->until.column);
}
