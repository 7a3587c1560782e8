/* Settles which units a run has, if any, and brings its values and laws into them. */
#include "io/job/parts.h"

#include <stdlib.h>

#include "io/base/paths.h"
#include "io/description/description.h"
#include "io/description/measures.h"
#include "io/units/laws.h"

#define CURE "give `units`, such as kpc,Myr"

/* The first column of the state that has a unit, or that lacks one; or NO_COLUMN. */
static int first_column(const struct schema *schema, bool has_unit)
{
    for (int column = 0; column < kdkio_schema_state_columns(schema); column++)
        if ((schema->units[column] != NULL) == has_unit) return column;
    return NO_COLUMN;
}

static bool state_has_units(const struct schema *schema)
{
    return first_column(schema, true) != NO_COLUMN;
}

static bool carries_units(const struct options *options, const struct forces *forces)
{
    for (int i = 0; i < forces->list->count; i++)
        FOR_ASSIGNMENTS(set, &forces->list->entries[i])
            if (kdkio_carries_unit(forces->laws[i], set)) return true;
    return options->awaits_units;
}

static const char *dimensionless_law(const struct forces *forces)
{
    for (int i = 0; i < forces->list->count; i++)
        if (kdkio_law_is_dimensionless(forces->laws[i])) return kdkio_force_name(forces, i);
    return NULL;
}

static bool knows_a_unit(const struct schema *schema)
{
    for (int column = 0; column < kdkio_schema_state_columns(schema); column++)
        if (schema->units[column] && kdkio_is_unit(schema->units[column], &(struct unit){0})) return true;
    return false;
}

/* A file's units are dropped if a law is dimensionless, or if all are its own, such as the sigma and tau of a
 * Lennard-Jones fluid. But beside a law that declares units, they are not to be ignored. */
static bool ignores_units(kdk_job *job, const char *bare_law)
{
    const struct forces *forces = &job->forces;
    struct input *input = &job->input;
    for (int i = 0; i < forces->list->count; i++)
        if (kdkio_law_units(forces->laws[i]))
            return bare_law &&
                   fail_conflict("%s is dimensionless by nature, but %s is in %s and %s has units to convert",
                                 bare_law, kdkio_force_name(forces, i), kdkio_law_units(forces->laws[i]),
                                 input->name);
    if (!bare_law && knows_a_unit(&input->schema)) return false;
    kdkio_schema_forget_units(&input->schema);
    struct warnings *warnings = &job->restart.warnings;
    return bare_law ? kdkio_warn_of(warnings, "%s is dimensionless by nature, so the units in %s are ignored",
                                    bare_law, input->name)
                    : kdkio_warn_of(
                          warnings,
                          "kickdrift knows none of the units in %s, so its numbers are taken as they are",
                          input->name);
}

/* Whoever gave km/s, and no `units`, would take the output's bare numbers for km/s too. */
static bool warn_of_plain_output(kdk_job *job, const struct units *units)
{
    const struct input *input = &job->input;
    const struct schema *schema = &input->schema;
    const char *output = job->options.output;
    const bool file_is_bare = !job->options.units.text && output &&
                              (kdkio_is_standard_stream(output) || kdkio_has_extension(output, ".csv"));
    if (!input->reader || !(file_is_bare || job->result_is_bare)) return true;
    for (int column = 0; column < kdkio_schema_state_columns(schema); column++) {
        struct unit given, run;
        char spelt[KDK_UNIT_SIZE];
        if (schema->units[column] && kdkio_is_unit(schema->units[column], &given) &&
            kdkio_unit_for(units, column < schema->dimension ? "L" : "L/T", &run) &&
            kdkio_unit_ratio(&given, &run) != 1)
            return kdkio_warn_of(&job->restart.warnings, "%s has %s in %s, but the %s has it in %s, %s",
                                 input->name, schema->names[column], schema->units[column],
                                 file_is_bare ? "output" : "result", kdkio_unit_spell(spelt, &run),
                                 file_is_bare ? "which only .ecsv and .h5 can say"
                                              : "as bare numbers; choose them with `units`");
    }
    return true;
}

/* The unit that so many columns from `first` on share. */
static bool shared_unit(const struct input *input, int first, int count, struct unit *unit)
{
    const struct schema *schema = &input->schema;
    for (int column = first; column < first + count; column++) {
        struct unit own;
        char what[WHAT_SIZE];
        snprintf(what, sizeof what, "%s, column %s", input->name, schema->names[column]);
        if (!kdkio_read_unit(what, schema->units[column], &own)) return false;
        if (column == first) *unit = own;
        if (kdkio_unit_ratio(&own, unit) != 1)
            return fail("%s has %s in %s but %s in %s, and no force declares units to run in; " CURE,
                        input->name, schema->names[first], schema->units[first], schema->names[column],
                        schema->units[column]);
    }
    return true;
}

/* With kpc and km/s, nobody would mean a dt in kpc s/km. */
static bool take_files_units(const struct input *input, char text[2 * KDK_UNIT_SIZE])
{
    const struct schema *schema = &input->schema;
    const int axes = schema->dimension, clock = kdkio_schema_find(schema, "t");
    struct unit length = UNIT_ONE, time = UNIT_ONE;
    if (!schema->has_velocity && (clock == NO_COLUMN || !schema->units[clock]))
        return fail("%s has units, but none of time; " CURE, input->name);
    if (!shared_unit(input, 0, axes, &length) ||
        !(schema->has_velocity ? shared_unit(input, axes, axes, &time) : shared_unit(input, clock, 1, &time)))
        return false;
    if (schema->has_velocity) time = kdkio_unit_times(length, &time, -1);
    if (time.count != 1 || !same_dimension(kdkio_unit_dimension(&time), (kdk_dimension){.time = 1}) ||
        !same_dimension(kdkio_unit_dimension(&length), (kdk_dimension){.length = 1}))
        return fail(
            "%s has %s in %s and %s in %s, which are not one length and one time, and no force declares "
            "units to run in; " CURE,
            input->name, schema->names[0], schema->units[0],
            schema->names[schema->has_velocity ? axes : clock],
            schema->units[schema->has_velocity ? axes : clock]);
    char *end = strchr(kdkio_unit_spell(text, &length), '\0');
    *end++ = ',';
    kdkio_unit_spell(end, &time);
    return true;
}

/* A bare number beside one with a unit could be in that unit, or in the run's. With `units` that is no longer
 * ambiguous, but seldom meant. */
static bool check_bare_columns(const struct input *input, const char *units, struct warnings *warnings)
{
    const int bare = first_column(&input->schema, false);
    if (bare == NO_COLUMN || !state_has_units(&input->schema)) return true;
    const char *name = input->schema.names[bare];
    if (units)
        return kdkio_warn_of(warnings, "%s gives units, but none for %s, which is taken to be in %s",
                             input->name, name, units);
    return fail("%s gives units, but none for %s; add it, or say with `units` what bare numbers are in",
                input->name, name);
}

/* The other kind of generated bodies has bare numbers. */
static bool label_generated(const struct options *options, struct input *input)
{
    const bool is_disc =
        !input->reader && options->generate.kind && strcmp(options->generate.kind, "disc") == 0;
    for (int column = 0; is_disc && column < input->schema.numbers; column++)
        if (!kdkio_schema_set_unit(&input->schema, column,
                                   column < input->schema.dimension ? "kpc" : "kpc/Myr"))
            return false;
    return true;
}

static bool choose_units(const struct forces *forces, const struct input *input, char text[2 * KDK_UNIT_SIZE])
{
    const char *declared;

    if (!kdkio_forces_units(forces, &declared)) return false;
    if (declared) return snprintf(text, (size_t)2 * KDK_UNIT_SIZE, "%s", declared) > 0;
    return state_has_units(&input->schema)
               ? take_files_units(input, text)
               : fail_conflict("a value has a unit, but neither the bodies nor a force say what the run's "
                               "are; " CURE);
}

static bool warn_of_bare_defaults(const struct forces *forces, int force, const struct units *units,
                                  struct warnings *warnings)
{
    const kdk_force *law = forces->laws[force];
    const kdk_parameter *parameter;
    for (size_t i = 0; !kdkio_law_units(law) && (parameter = kdk_force_parameter(law, i)); i++) {
        kdk_dimension dimension;
        struct unit unit;
        char spelt[KDK_UNIT_SIZE];
        if (kdkio_assigned(&forces->list->entries[force], parameter->name) ||
            !isnormal(parameter->default_value) || kdk_dimension_parse(parameter->dimension, &dimension) ||
            same_dimension(dimension, (kdk_dimension){0}))
            continue;
        if (!kdkio_unit_for(units, parameter->dimension, &unit) ||
            !kdkio_warn_of(warnings, "%s of %s is not given, so its default of %g is taken as %g %s",
                           parameter->name, kdkio_force_name(forces, force), parameter->default_value,
                           parameter->default_value, kdkio_unit_spell(spelt, &unit)))
            return false;
    }
    return true;
}

static bool warn_of_dimensions(const kdk_force *law, struct warnings *warnings)
{
    return kdk_force_check_dimensions(law, NULL) != KDK_ERROR_PLUGIN ||
           kdkio_warn_of(warnings, "the result depends on the choice of `units`, since %s",
                         kdk_error_message());
}

static bool convert_laws(struct forces *forces, const struct units *units, struct warnings *warnings)
{
    for (int i = 0; i < forces->list->count; i++) {
        kdk_force *converted;
        if (!warn_of_bare_defaults(forces, i, units, warnings) ||
            !warn_of_dimensions(forces->laws[i], warnings) ||
            !kdkio_convert_law(&converted, forces->laws[i], units))
            return false;
        kdk_force_close(forces->opened[i]);
        forces->laws[i] = forces->opened[i] = converted;
    }
    return true;
}

bool kdkio_settle_units(kdk_job *job)
{
    struct options *options = &job->options;
    struct forces *forces = &job->forces;
    struct input *input = &job->input;
    struct restart_info *restart = &job->restart;

    struct units units = options->units;
    char chosen[2 * KDK_UNIT_SIZE];
    const bool in_values = carries_units(options, forces);
    if (!units.text && !in_values && !state_has_units(&input->schema)) return true;
    const char *bare_law = dimensionless_law(forces);
    if (!units.text && !in_values && (ignores_units(job, bare_law) || kdkio_has_failed()))
        return !kdkio_has_failed();
    if (bare_law && !units.text)
        return fail_conflict("%s is dimensionless by nature, so no value can have a unit", bare_law);
    if (!label_generated(options, input) || !check_bare_columns(input, units.text, &restart->warnings))
        return false;
    if (!units.text &&
        !(choose_units(forces, input, chosen) && kdkio_units_read("the run's `units`", chosen, &units)))
        return false;
    if (!warn_of_plain_output(job, &units) ||
        !(job->settled = kdkio_description_in_units(job->complete, &units, forces)) ||
        !kdkio_description_set(job->settled, "units", units.text) ||
        !kdkio_description_read(job->settled, options) ||
        !convert_laws(forces, &options->units, &restart->warnings))
        return false;
    if (job->resumed) return true;
    /* A checkpoint and an .h5 file hold the numbers that were run, and their units. */
    json_decref(restart->description);
    return (restart->description = kdkio_description_overlay(job->settled, NULL)) != NULL;
}
