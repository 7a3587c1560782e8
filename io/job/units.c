/* Settles which units a run has, if any, and brings its values and laws into them. */
#include "io/job/parts.h"

#include <stdlib.h>

#include "io/description/description.h"
#include "io/description/formulas.h"
#include "io/description/measures.h"
#include "io/table/continuation.h"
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

static const char *why_dimensionless(const struct forces *forces)
{
    const char *reason = NULL;
    for (int i = 0; !reason && i < forces->list->count; i++)
        reason = kdkio_why_dimensionless(forces->laws[i]);
    return reason;
}

struct reopening {
    const kdk_job *job;
    int force;
    char unit[KDK_UNIT_SIZE];
};

static const char *unit_of_column(void *context, const struct assignment *set)
{
    struct reopening *own = context;
    const struct forces *forces = &own->job->forces;
    const struct schema *schema = &own->job->input.schema;
    if (set->quantity.file)
        return kdkio_history_unit(forces, kdkio_table_source(forces->laws[own->force], set), own->unit);
    const int column = kdkio_schema_find(schema, set->quantity.column);
    return column == NO_COLUMN ? NULL : schema->units[column];
}

/* A formula was first read before the units of its columns were known. */
static bool reopen_formulas(kdk_job *job)
{
    struct forces *forces = &job->forces;
    for (int i = 0; i < forces->list->count; i++) {
        const struct force_entry *entry = &forces->list->entries[i];
        if (!entry->formula || !forces->opened[i]) continue;
        bool reads_columns = false;
        FOR_ASSIGNMENTS(set, entry)
            reads_columns |= set->quantity.column || kdkio_table_source(forces->laws[i], set).column;
        kdk_force *law;
        if (!reads_columns) continue;
        if (!kdkio_formula_open(&law, entry, unit_of_column, &(struct reopening){job, i, ""})) return false;
        kdk_force_close(forces->opened[i]);
        forces->laws[i] = forces->opened[i] = law;
    }
    return !kdkio_has_failed();
}

static bool knows_a_unit(const struct schema *schema)
{
    for (int column = 0; column < kdkio_schema_state_columns(schema); column++)
        if (schema->units[column] && kdkio_is_unit(schema->units[column], &(struct unit){0})) return true;
    return false;
}

/* A file's units are dropped if a law is dimensionless, or if all are its own, such as the sigma and tau of a
 * Lennard-Jones fluid. But beside a law that declares units, they are not to be ignored. */
static bool ignores_units(kdk_job *job)
{
    const char *bare_law = why_dimensionless(&job->forces);
    const struct forces *forces = &job->forces;
    struct input *input = &job->input;
    for (int i = 0; i < forces->list->count; i++)
        if (kdkio_law_units(forces->laws[i]))
            return bare_law &&
                   fail_conflict("%s, but %s is in %s and %s has units to convert", bare_law,
                                 kdkio_force_name(forces, i), kdkio_law_units(forces->laws[i]), input->name);
    if (!bare_law && knows_a_unit(&input->schema)) return false;
    kdkio_schema_forget_units(&input->schema);
    struct warnings *warnings = &job->restart.warnings;
    return bare_law ? kdkio_warn_of(warnings, "%s, so the units in %s are ignored", bare_law, input->name)
                    : kdkio_warn_of(
                          warnings,
                          "kickdrift knows none of the units in %s, so its numbers are taken as they are",
                          input->name);
}

/* Whoever gave km/s, and no `units`, would take the result's bare numbers for km/s too. */
static bool warn_of_bare_result(kdk_job *job, const struct units *units)
{
    const struct input *input = &job->input;
    const struct schema *schema = &input->schema;
    if (!input->reader || !job->result_is_bare) return true;
    for (int column = 0; column < kdkio_schema_state_columns(schema); column++) {
        struct unit given, run;
        char spelt[KDK_UNIT_SIZE];
        if (schema->units[column] && kdkio_is_unit(schema->units[column], &given) &&
            kdkio_unit_for(units, column < schema->dimension ? "L" : "L/T", &run) &&
            kdkio_unit_ratio(&given, &run) != 1)
            return kdkio_warn_of(
                &job->restart.warnings,
                "%s has %s in %s, but the result has it in %s, as bare numbers; choose them with `units`",
                input->name, schema->names[column], schema->units[column], kdkio_unit_spell(spelt, &run));
    }
    return true;
}

/* The numbers that have a dimension but no unit, whose meaning the choice of units therefore sets. */
struct bare_numbers {
    char first[WHAT_SIZE]; /* or empty */
    bool of_a_law;         /* whether a law that declares units has some, which do not count as `first` */
};

static void note_bare(struct bare_numbers *bare, const char *name, const char *law)
{
    if (!*bare->first)
        snprintf(bare->first, WHAT_SIZE, "%.400s%s%.400s", name, law ? " of " : "", law ? law : "");
}

static bool is_bare_column(const struct schema *schema, const char *name)
{
    const int column = kdkio_schema_find(schema, name);
    return column != NO_COLUMN && !schema->units[column];
}

/* Zero is the same in any unit. Text is a column, an event or a number with its unit.
 * NOLINTNEXTLINE(misc-no-recursion): a box is a list of lists */
static bool is_bare(const json_t *value, const struct schema *schema)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (is_bare(json_array_get(value, i), schema)) return true;
    const char *text = json_string_value(value), *rest;
    double number = json_number_value(value);
    if (!text) return number != 0;
    if (*text == '@') return is_bare_column(schema, text + 1);
    while ((text = strchr(text, '=')))
        if ((rest = kdk_io_parse_leading_number(++text, &number)) && number != 0 && strchr(",:;", *rest))
            return true;
    return false;
}

/* A table is not read until the units are chosen, so it counts as bare unless the host has looked at it. */
static void find_bare_values(struct bare_numbers *bare, const kdk_job *job, int force, bool knows_tables)
{
    const kdk_force *law = job->forces.laws[force];
    const struct force_entry *entry = &job->forces.list->entries[force];
    const char *name = kdkio_force_name(&job->forces, force);
    struct bare_numbers own = {"", false}, *found = kdkio_law_units(law) ? &own : bare;
    const kdk_parameter *parameter;
    for (size_t i = 0; (parameter = kdk_force_parameter(law, i)); i++) {
        const struct quantity value = kdkio_force_parameter(&job->forces, force, i);
        if (strcmp(parameter->dimension, "1") != 0 &&
            (value.column
                 ? is_bare_column(&job->input.schema, value.column)
                 : isnormal(value.value) && (found == bare || kdkio_assigned(entry, parameter->name))))
            note_bare(found, parameter->name, name);
    }
    FOR_ASSIGNMENTS(set, entry) {
        if (!kdkio_is_parameter(law, set->parameter) && names_tilt(set->parameter)) continue;
        if (set->quantity.file     ? !knows_tables && !kdkio_carries_unit(law, set)
            : set->quantity.column ? !kdkio_is_parameter(law, set->parameter) &&
                                         is_bare_column(&job->input.schema, set->quantity.column)
                                   : !kdkio_is_parameter(law, set->parameter) && set->quantity.value != 0)
            note_bare(found, set->parameter, name);
    }
    if (!kdk_force_path(law) && kdk_force_check_dimensions(law, NULL)) note_bare(found, "the result", name);
    bare->of_a_law |= *own.first != '\0';
}

static void find_bare(struct bare_numbers *bare, const kdk_job *job, const json_t *keys, bool knows_tables)
{
    const kdk_setting *key;
    for (size_t i = 0; (key = kdk_key_at(i)); i++)
        if ((key->dimension || strcmp(key->kind, "event") == 0) &&
            !(options_only_evaluate(&job->options) && strcmp(key->key, "dt") == 0) &&
            is_bare(json_object_get(keys, key->key), &job->input.schema))
            note_bare(bare, key->key, NULL);
    for (int i = 0; i < job->forces.list->count; i++) find_bare_values(bare, job, i, knows_tables);
}

/* That of the first time that has one. */
static bool find_time_unit(const json_t *keys, struct unit *unit)
{
    static const char *const times[] = {"until", "at", "dt", "t0", "max_step"};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        const json_t *value = json_object_get(keys, times[i]);
        const char *text = json_string_value(json_is_array(value) ? json_array_get(value, 0) : value);
        if (text && (text = kdkio_split_measure(text, &(double){0}))) return kdkio_is_unit(text, unit);
    }
    return false;
}

/* Gives the unit of the first of so many columns, and clears `is_shared` if another's differs. */
static bool read_column_units(const struct input *input, int first, int count, const char *dimension,
                              struct unit *unit, bool *is_shared)
{
    struct units si;
    for (int column = first; column < first + count; column++) {
        const char *text = input->schema.units[column];
        struct unit own;
        char what[WHAT_SIZE];
        snprintf(what, sizeof what, "%s, column %s", input->name, input->schema.names[column]);
        if (!kdkio_read_unit(what, text, &own) || !kdkio_units_read("SI", "m,s", &si) ||
            !kdkio_units_factor(&si, what, text, dimension, &(double){0}))
            return false;
        if (column == first) *unit = own;
        *is_shared &= kdkio_unit_ratio(&own, unit) == 1;
    }
    return true;
}

/* With kpc and km/s, nobody would mean a dt in kpc s/km. So unless the bodies have one length and one time,
 * no number may be bare. */
static bool take_bodies_units(const struct input *input, const json_t *keys, const char *bare,
                              char text[2 * KDK_UNIT_SIZE])
{
    const struct schema *schema = &input->schema;
    const int axes = schema->dimension, clock = kdkio_schema_find(schema, "t");
    const bool has_clock = !schema->has_velocity && clock != NO_COLUMN && schema->units[clock];
    struct unit length = UNIT_ONE, other = UNIT_ONE;
    bool is_clear = schema->has_velocity || has_clock;
    if (!read_column_units(input, 0, axes, "L", &length, &is_clear) ||
        !(schema->has_velocity ? read_column_units(input, axes, axes, "L/T", &other, &is_clear)
          : has_clock          ? read_column_units(input, clock, 1, "T", &other, &is_clear)
                               : kdkio_read_unit("a second", "s", &other)))
        return false;
    const struct unit time = schema->has_velocity ? kdkio_unit_times(length, &other, -1) : other;
    if (is_clear && time.count == 1)
        other = time;
    else if (*bare)
        return fail("the units in %s are not one length and one time, and no force declares units to take %s "
                    "in; " CURE,
                    input->name, bare);
    else
        find_time_unit(keys, &other);
    char *end = strchr(kdkio_unit_spell(text, &length), '\0');
    *end++ = ',';
    kdkio_unit_spell(end, &other);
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

/* They were a length and a time, or a length and a speed. */
static bool take_outputs_units(const struct schema *schema, char text[2 * KDK_UNIT_SIZE])
{
    const int t = kdkio_find_computed(schema, "t");
    const char *other = t == NO_COLUMN ? NULL : schema->units[t];
    struct unit time;
    if (schema->has_velocity && !(other && kdkio_is_unit(other, &time) && time.count == 1))
        other = schema->units[schema->dimension];
    return other && snprintf(text, (size_t)2 * KDK_UNIT_SIZE, "%s,%s", schema->units[0], other) > 0;
}

/* Whether a law's natural units, such as 8 kpc, would take the place of the bodies' plain ones. */
static bool hides_plain_units(const char *declared, const struct schema *schema)
{
    struct units units;
    struct unit length;
    return state_has_units(schema) && kdkio_is_unit(schema->units[0], &length) && length.number == 1 &&
           kdkio_units_read("KDK_UNITS", declared, &units) &&
           (units.length.number != 1 || units.other.number != 1);
}

/* The laws' come first, so that the bits are those of the run in bare numbers. */
static bool choose_units(const kdk_job *job, const json_t *keys, const struct bare_numbers *bare,
                         char text[2 * KDK_UNIT_SIZE])
{
    const struct schema *schema = &job->input.schema;
    const char *declared;
    if (job->input.is_output && state_has_units(schema) && take_outputs_units(schema, text)) return true;
    if (!kdkio_forces_units(&job->forces, &declared)) return false;
    if (declared && (*bare->first || bare->of_a_law || !hides_plain_units(declared, schema)))
        return snprintf(text, (size_t)2 * KDK_UNIT_SIZE, "%s", declared) > 0;
    return state_has_units(schema)
               ? take_bodies_units(&job->input, keys, bare->first, text)
               : fail_conflict("a value has a unit, but neither the bodies nor a force say what the run's "
                               "are; " CURE);
}

static bool check_dimensional(const struct forces *forces)
{
    const char *reason = why_dimensionless(forces);
    return !reason || fail_conflict("%s, so no value can have a unit", reason);
}

kdk_status kdk_job_choose_units(kdk_job *job, bool refuses_bare, const char *bare_array,
                                char units[2 * KDK_UNIT_SIZE])
{
    struct bare_numbers bare = {"", false};
    if ((job->plain = kdkio_description_read_plainly(job->base, &job->options)) &&
        kdkio_forces_open(&job->forces, &job->options.forces) && check_dimensional(&job->forces) &&
        check_bare_columns(&job->input, NULL, NULL) &&
        (!job->input.reader || kdkio_recognize_output(&job->input))) {
        if (bare_array) note_bare(&bare, bare_array, NULL);
        find_bare(&bare, job, job->base, true);
        if (!refuses_bare || !*bare.first ||
            fail("the bodies have units, but %s has none; give it one, or " CURE, bare.first))
            choose_units(job, job->base, &bare, units);
    }
    return kdkio_conclude();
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
    const bool is_bare_run = !units.text && !in_values && !state_has_units(&input->schema);
    /* Even then, a column may be converted to the units that another law declares. */
    bool converts = !is_bare_run;
    for (int i = 0; i < forces->list->count; i++) converts |= kdkio_law_units(forces->laws[i]) != NULL;
    if (converts && !reopen_formulas(job)) return false;
    if (is_bare_run) return true;
    if (!units.text && !in_values && (ignores_units(job) || kdkio_has_failed())) return !kdkio_has_failed();
    if (!(units.text || check_dimensional(forces)) || !label_generated(options, input) ||
        !check_bare_columns(input, units.text, &restart->warnings))
        return false;
    struct bare_numbers bare = {"", false};
    find_bare(&bare, job, job->complete, false);
    if (!units.text && !(choose_units(job, job->complete, &bare, chosen) &&
                         kdkio_units_read("the run's `units`", chosen, &units)))
        return false;
    if (!warn_of_bare_result(job, &units) ||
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
