/* A formula whose dimensions are right gives the same answer in any units. So this evaluates a law, makes one
 * base unit smaller by a power of two, and evaluates it again. */
#include "core/base/mix.h"
#include "core/formula/formula.h"
#include "core/law/descriptor.h"
#include "core/law/dimension.h"
#include "core/law/parameters.h"
#include "simd/float_mode.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Square and cube roots of 2^SHIFT are exact. Only a law that takes a logarithm or a power of a quantity with
 * a dimension needs the slack. */
enum { POINTS = KDK_PADDING, SHIFT = 6, MOST_CORRECTION = 6, NO_DECLARATION = -1 };
#define SLACK 1e-12

typedef enum { LENGTH, TIME, MASS, CHARGE, BASES } base;
typedef double row[POINTS];

typedef struct {
    _Alignas(KDK_PADDING) row value[KDK_MAX_DIMENSION], magnetic[3], potential[1];
} outcome;

/* The suspects are the parameters, and then the groups of the tables' arrays. */
typedef struct {
    _Alignas(KDK_PADDING) row x[KDK_MAX_DIMENSION], v[KDK_MAX_DIMENSION];
    outcome plain, scaled;
    const kdk_force *force;
    const kdk_data *data[KDK_MAX_TABLES];
    uint32_t axes;
    kdk_dimension declared[KDK_MAX_PARAMETERS + MAX_ARRAY_GROUPS];
    bool is_used[KDK_MAX_PARAMETERS + MAX_ARRAY_GROUPS];
    /* The present experiment, in which one declaration may have another power than it declares. */
    base base;
    int shift, declaration, correction;
} scaling_test;

static int *power_of(kdk_dimension *dimension, base base)
{
    return (int *[]){&dimension->length, &dimension->time, &dimension->mass, &dimension->charge}[base];
}

static double scale(const scaling_test *test, kdk_dimension dimension)
{
    return ldexp(1, test->shift * *power_of(&dimension, test->base));
}

static double scale_of(const scaling_test *test, int length, int time)
{
    return scale(test, (kdk_dimension){.length = length, .time = time});
}

static double scale_of_declaration(const scaling_test *test, int declaration)
{
    return ldexp(scale(test, test->declared[declaration]),
                 declaration == test->declaration ? test->shift * test->correction : 0);
}

static double scale_of_array(void *context, int group, kdk_dimension dimension)
{
    scaling_test *test = context;
    const int declaration = KDK_MAX_PARAMETERS + group;
    test->declared[declaration] = dimension;
    test->is_used[declaration] = true;
    return scale_of_declaration(test, declaration);
}

/* Within 2 of the origin, but for every other point, which looks for a length hidden at another scale. */
static double coordinate(size_t point, size_t purpose)
{
    const double unit = (double)(mix(mix(point + 1) ^ purpose) >> 11) * 0x1p-51 - 2;
    return point % 2 ? ldexp(unit, 2 * (int)(point / 2) - 16) : unit;
}

/* Never a zero, which would switch a term off; nor a 1, whose logarithm is zero. */
static double argument(const kdk_parameter *parameter, size_t index)
{
    const double usual = isnormal(parameter->default_value) ? parameter->default_value : 0.5;
    const double choices[] = {usual * (0.875 - 0.015625 * (double)index), usual,
                              0.5 * (parameter->minimum + parameter->maximum), parameter->minimum + 1};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (kdki_parameter_allows(parameter, choices[i])) return choices[i];
    return parameter->maximum - 1;
}

static const kdk_kernels *compiled_kernels(const kdk_force *force)
{
    while (force->original) force = force->original;
    return &force->kernels[KDK_SCALAR][1];
}

static void call_kernels(scaling_test *test, const kdk_lookup *const *lookups, outcome *outcome)
{
    const kdk_plugin *law = &test->force->plugin;
    void *x[KDK_MAX_DIMENSION], *v[KDK_MAX_DIMENSION], *out[KDK_MAX_DIMENSION];
    for (size_t axis = 0; axis < test->axes; axis++) {
        for (size_t i = 0; i < POINTS; i++) {
            test->x[axis][i] = coordinate(i, axis) * scale_of(test, 1, law->kind == KDK_LAW_KINETIC ? -1 : 0);
            test->v[axis][i] = coordinate(i, KDK_MAX_DIMENSION + axis) * scale_of(test, 1, -1);
        }
        x[axis] = test->x[axis], v[axis] = test->v[axis], out[axis] = outcome->value[axis];
    }
    double values[KDK_MAX_PARAMETERS];
    kdk_operand operands[KDK_MAX_PARAMETERS];
    for (size_t k = 0; k < law->parameter_count; k++) {
        values[k] = argument(&law->parameters[k], k) * scale_of_declaration(test, (int)k);
        operands[k] = (kdk_operand){&values[k], false};
    }
    const double time = 0.75 * scale_of(test, 0, 1), origin = 0;
    kdk_tile tile = {.count = POINTS,
                     .dimension = test->axes,
                     .x = x,
                     .v = v,
                     .out = out,
                     .magnetic = (void *[]){outcome->magnetic[0], outcome->magnetic[1], outcome->magnetic[2]},
                     .parameters = operands,
                     .exact_parameters = operands,
                     .time = {&time, false},
                     .source_count = law->kind == KDK_LAW_PAIR,
                     .source_x = {&origin, &origin, &origin},
                     .source_strength = values,
                     .first_source = -1,
                     .tables = lookups};
    const kdk_kernels *kernels = compiled_kernels(test->force);
    memset(outcome, 0, sizeof *outcome);
    kernels->evaluate(&tile);
    out[0] = outcome->potential;
    tile.add = true;
    if (kernels->potential && law->kind != KDK_LAW_RATE) kernels->potential(&tile);
}

static kdk_status evaluate(scaling_test *test, outcome *outcome)
{
    table *tables[KDK_MAX_TABLES] = {0};
    const kdk_lookup *lookups[KDK_MAX_TABLES];
    kdk_status status = KDK_OK;
    for (size_t i = 0; !status && i < test->force->plugin.table_count; i++)
        if (!(status =
                  kdki_make_scaled_table(&tables[i], test->force, i, test->data[i], scale_of_array, test)))
            lookups[i] = &tables[i]->lookup;
    if (!status) call_kernels(test, lookups, outcome);
    for (size_t i = 0; i < KDK_MAX_TABLES; i++) kdki_drop_table(tables[i]);
    return status;
}

/* Points outside the law's domain, or where it leaves a double's range, show nothing. */
static bool is_usable(double value)
{
    return value == 0 || (fabs(value) > 0x1p-700 && fabs(value) < 0x1p700);
}

static bool vectors_agree(const row *plain, const row *scaled, uint32_t axes, double factor)
{
    for (size_t i = 0; i < POINTS; i++) {
        double size = 0, gap = 0;
        for (uint32_t axis = 0; axis < axes; axis++) {
            size += fabs(plain[axis][i]);
            gap += fabs(scaled[axis][i] / factor - plain[axis][i]);
        }
        if (is_usable(size) && !(gap <= SLACK * size)) return false;
    }
    return true;
}

/* An event's value may have any dimension, as long as its surface stays where it is. Points that are all on
 * one side do not show that, and then the value itself must scale. */
static bool sides_agree(const row *plain, const row *scaled)
{
    bool seen[2] = {false, false};
    for (size_t i = 0; i < POINTS; i++) {
        if (!is_usable((*plain)[i])) continue;
        if (((*plain)[i] < 0) != ((*scaled)[i] < 0)) return false;
        seen[(*plain)[i] < 0] = true;
    }
    bool agree = seen[0] && seen[1];
    for (int power = -MOST_CORRECTION; !agree && power <= MOST_CORRECTION; power++)
        agree = vectors_agree(plain, scaled, 1, ldexp(1, SHIFT * power));
    return agree;
}

/* Up to a constant, which a logarithmic potential gains. */
static bool potentials_agree(const double *plain, const double *scaled, double factor)
{
    double offset = NAN, first_size = 0;
    for (size_t i = 0; i < POINTS; i++) {
        if (!is_usable(plain[i])) continue;
        const double gap = scaled[i] / factor - plain[i], size = fabs(plain[i]) + fabs(gap);
        if (isnan(offset)) offset = gap, first_size = size;
        if (!(fabs(gap - offset) <= SLACK * (size + first_size))) return false;
    }
    return true;
}

/* Gives the part of the law that does not follow, or NULL. */
static kdk_status experiment(scaling_test *test, base base, int declaration, int correction,
                             const char **fault)
{
    test->base = base, test->shift = SHIFT, test->declaration = declaration, test->correction = correction;
    kdk_status status = evaluate(test, &test->scaled);
    const outcome *plain = &test->plain, *scaled = &test->scaled;
    const kdk_law_kind kind = test->force->plugin.kind;
    if (kind == KDK_LAW_EVENT) {
        *fault = sides_agree(plain->value, scaled->value) ? NULL : "surface";
        return status;
    }
    const double of_value = scale_of(test, 1, kind == KDK_LAW_KINETIC || kind == KDK_LAW_RATE ? -1 : -2);
    *fault = !vectors_agree(plain->value, scaled->value, test->axes, of_value)             ? "value"
             : !vectors_agree(plain->magnetic, scaled->magnetic, 3, scale_of(test, 0, -1)) ? "magnetic field"
             : !potentials_agree(*plain->potential, *scaled->potential, scale_of(test, 2, -2)) ? "potential"
                                                                                               : NULL;
    return status;
}

/* Whether some other dimension of this declaration would mend every base that fails. */
static bool can_correct(scaling_test *test, int declaration, const char *const *faults,
                        kdk_dimension *corrected)
{
    *corrected = test->declared[declaration];
    for (base base = 0; base < BASES; base++) {
        const char *fault = faults[base];
        int correction = -MOST_CORRECTION - 1;
        while (fault && correction < MOST_CORRECTION)
            if (experiment(test, base, declaration, ++correction, &fault)) return false;
        if (fault) return false;
        if (faults[base]) *power_of(corrected, base) += correction;
    }
    return true;
}

static void name_declaration(const kdk_plugin *law, int declaration, char *name, size_t size)
{
    const char *group = law->table_dimensions;
    for (int i = KDK_MAX_PARAMETERS; i < declaration; i++) group = strchr(group, ';') + 1;
    if (declaration < KDK_MAX_PARAMETERS) {
        snprintf(name, size, "%s", law->parameters[declaration].name);
        return;
    }
    group += strspn(group, " ");
    snprintf(name, size, "the table's %.*s", (int)strcspn(group, ":"), group);
}

static kdk_status report_fault(scaling_test *test, const char *const *faults, base first)
{
    static const char *const bases[] = {"length", "time", "mass", "charge"};
    const kdk_plugin *law = &test->force->plugin;
    name_list culprits = {""};
    for (int declaration = 0; declaration < (int)COUNT_OF(test->declared); declaration++) {
        kdk_dimension corrected;
        if (!test->is_used[declaration] || !can_correct(test, declaration, faults, &corrected)) continue;
        char name[128], declared[KDK_DIMENSION_SIZE], used[KDK_DIMENSION_SIZE], charge[320];
        name_declaration(law, declaration, name, sizeof name);
        snprintf(charge, sizeof charge, "%s%s is declared as %s but used as %s", *culprits.text ? "or " : "",
                 name, kdk_dimension_format(declared, test->declared[declaration]),
                 kdk_dimension_format(used, corrected));
        kdki_list_name(&culprits, charge);
    }
    if (*culprits.text)
        return FAIL(KDK_ERROR_PLUGIN, "in %s, %s: mend the declaration or the formula", law->name,
                    culprits.text);
    return FAIL(
        KDK_ERROR_PLUGIN,
        "the formula of %s is inconsistent: its %s changes with the unit of %s, and no one declaration "
        "explains that; check its powers, make each constant that has a dimension a parameter, or "
        "declare KDK_DIMENSIONLESS()",
        law->name, faults[first], bases[first]);
}

static kdk_status gather(scaling_test *test, const kdk_data *const *tables)
{
    const kdk_plugin *law = &test->force->plugin;
    for (size_t k = 0; k < law->parameter_count; k++) {
        TRY(kdk_force_parameter_dimension(test->force, law->parameters[k].name, &test->declared[k]));
        test->is_used[k] = true;
    }
    for (size_t i = 0; i < law->table_count; i++) {
        const kdk_table_spec *spec = &law->tables[i];
        test->data[i] = tables && tables[i] ? tables[i] : spec->own ? kdki_own_data(spec) : NULL;
        if (!test->data[i])
            return FAIL(KDK_ERROR_CONFLICT, "%s cannot be tried without its table %s", law->name, spec->name);
    }
    return KDK_OK;
}

static kdk_status run_test(scaling_test *test, const kdk_data *const *tables)
{
    TRY(gather(test, tables));
    TRY(evaluate(test, &test->plain));
    bool has_usable_point = false;
    for (size_t i = 0; i < POINTS; i++) has_usable_point |= is_usable(test->plain.value[0][i]);
    if (!has_usable_point)
        return FAIL(KDK_ERROR_CONFLICT, "%s is not finite at any of the points tried",
                    test->force->plugin.name);
    const char *faults[BASES];
    for (base base = 0; base < BASES; base++) TRY(experiment(test, base, NO_DECLARATION, 0, &faults[base]));
    for (base base = 0; base < BASES; base++)
        if (faults[base]) return report_fault(test, faults, base);
    return KDK_OK;
}

kdk_status kdk_force_check_dimensions(const kdk_force *force, const kdk_data *const *tables)
{
    if (!force) return FAIL_NULL("force");
    const kdk_plugin *law = &force->plugin;
    if (force->formula)
        return force->formula->inconsistency ? FAIL(KDK_ERROR_CONFLICT, "%s", force->formula->inconsistency)
                                             : KDK_OK;
    if (is_dimensionless(law)) return FAIL(KDK_ERROR_CONFLICT, "%s is dimensionless by nature", law->name);
    if (law->paths) return FAIL(KDK_ERROR_CONFLICT, "%s has the units of its sources' paths", law->name);
    if (force->callback) return FAIL(KDK_ERROR_CONFLICT, "%s is a function of the program's own", law->name);
    USE_DEFAULT_FLOAT_MODE;
    SCRATCH scaling_test *test = kdki_array_create(sizeof *test, 1);
    if (!test) return FAIL_MEMORY();
    test->force = force;
    test->axes = law->flags & KDK_PER_AXIS ? 1
                 : law->min_dimension > 3  ? law->min_dimension
                 : law->max_dimension < 3  ? law->max_dimension
                                           : 3;
    return run_test(test, tables);
}
