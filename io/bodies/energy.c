#include "io/bodies/energy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/failure.h"

/* An energy below this fraction of its terms is their near cancellation, and no measure of the orbit. */
static const double TINY_FRACTION = 0x1p-10;

bool kdkio_energy_reserve(struct energies *start, const struct partition *partition)
{
    const struct forces *forces = partition->forces;
    start->has_kinetic_rule = !forces;
    for (int i = 0; forces && i < forces->list->count; i++)
        start->has_kinetic_rule |= kdk_force_describe(forces->laws[i])->kind == KDK_LAW_KINETIC;
    return !kdk_system_conserves_energy(partition->system) ||
           (start->values = kdkio_allocate(partition->count, sizeof(double)));
}

bool kdkio_energy_put(struct energies *start, const struct partition *partition, size_t body,
                      struct initial_energy energy)
{
    if (!start->values) return true;
    start->values[body] = energy.value;
    if (energy.scale == 0) return true;
    if (!start->scales && !(start->scales = kdkio_allocate(partition->count, sizeof(double)))) return false;
    start->scales[body] = energy.scale;
    return true;
}

struct initial_energy kdkio_energy_of(const struct energies *start, size_t body)
{
    return (struct initial_energy){start->values ? start->values[body] : NAN,
                                   start->scales ? start->scales[body] : 0};
}

/* The size of the terms of an energy that is one_term and a rest, less what they leave: 0 unless they cancel.
 */
static double cancelled_part(double energy, double one_term)
{
    return fabs(one_term) + fabs(energy - one_term) - fabs(energy);
}

static struct initial_energy weigh_terms(struct initial_energy start, double cancelled)
{
    if (fabs(start.value) < TINY_FRACTION * cancelled) start.scale = fmax(start.scale, cancelled);
    return start;
}

static struct initial_energy initial_energy(double energy, double one_term)
{
    return weigh_terms((struct initial_energy){energy, 0}, cancelled_part(energy, one_term));
}

/* Leaves one term of each body's energy in the scratch: the kinetic one, where that needs no law. */
static bool get_one_term(const struct energies *start, const struct partition *partition, size_t done,
                         size_t count)
{
    if (start->has_kinetic_rule)
        return kdkio_partition_get(partition, KDK_POTENTIAL_ENERGY, done, partition->scratch);
    /* In place, which is several times as fast as a copy. Only the term's size matters, so not its low part.
     */
    const bool is_wide = kdk_system_precision(partition->system) == KDK_FLOAT64;
    const size_t first = partition->sources_before + done;
    double *sums = memset(partition->scratch, 0, count * sizeof *sums);
    for (int axis = 0; axis < kdk_system_dimension(partition->system); axis++) {
        const void *row = kdk_system_view(partition->system, KDK_VELOCITY, axis);
        const double *wide = row;
        const float *narrow = row;
        for (size_t i = first; is_wide && i < first + count; i++) sums[i - first] += 0.5 * wide[i] * wide[i];
        for (size_t i = first; !is_wide && i < first + count; i++)
            sums[i - first] += 0.5 * narrow[i] * narrow[i];
    }
    return true;
}

static double source_energy(const struct partition *partition)
{
    double energy;
    return kdk_system_source_energy(partition->system, &energy) == KDK_OK ? energy : NAN;
}

/* With strengths as masses. Every rank holds all sources, in one order. */
static bool add_kinetic_energy(const struct partition *partition, int force, double *sum)
{
    const struct schema *schema = partition->schema;
    struct quantity strength = kdkio_force_parameter(partition->forces, force, 0);
    const char *column = strength.column ? schema->names[kdkio_schema_find(schema, strength.column)] : NULL;
    if (!kdkio_parameter_at_scale(partition->forces, force,
                                  kdk_force_parameter(partition->forces->laws[force], 0)->name,
                                  &strength.value))
        return false;
    for (size_t body = 0; body < kdk_system_count(partition->system); body++) {
        double mass = strength.value, *velocity = partition->scratch, square = 0;
        if (column && !kdkio_library_ok(kdk_system_get_column(partition->system, column, body, 1, &mass)))
            return false;
        if (mass == 0) continue;
        if (!kdkio_library_ok(kdk_system_get(partition->system, KDK_VELOCITY, body, 1, velocity)))
            return false;
        for (int axis = 0; axis < schema->dimension; axis++) square += velocity[axis] * velocity[axis];
        if (isfinite(square)) *sum += mass * (0.5 * square);
    }
    return true;
}

static bool note_sources(struct energies *start, const struct partition *partition)
{
    const struct forces *forces = partition->forces;
    double total = source_energy(partition), kinetic = 0;
    for (int i = 0; !isnan(total) && i < forces->list->count; i++)
        if (kdkio_force_has_sources(forces, i) && !add_kinetic_energy(partition, i, &kinetic)) return false;
    start->sources = initial_energy(total, kinetic);
    return true;
}

bool kdkio_energy_note_start(struct energies *start, const struct partition *partition)
{
    if (partition->forces && !note_sources(start, partition)) return false;
    if (!start->values) return true;
    if (!kdkio_library_ok(kdk_system_get(partition->system, KDK_ENERGY, partition->sources_before,
                                         partition->count, start->values)))
        return false;
    for (size_t done = 0, count; (count = kdkio_block_rows(done, partition->count)); done += count) {
        if (!get_one_term(start, partition, done, count)) return false;
        for (size_t i = 0; i < count; i++)
            if (!kdkio_energy_put(start, partition, done + i,
                                  initial_energy(start->values[done + i], partition->scratch[i])))
                return false;
    }
    return true;
}

/* NaN where there is none: for a non-finite body, or one that leaves an energy of 0 in which nothing cancels.
 */
static double relative_change(struct initial_energy start, double end)
{
    double scale = start.scale != 0 ? start.scale : start.value;
    double change = end == start.value && isfinite(end) ? 0 : fabs((end - start.value) / scale);
    return isfinite(change) ? change : NAN;
}

bool kdkio_energy_measure(struct energies *start, const struct partition *partition,
                          struct energy_error *error)
{
    *error = (struct energy_error){NAN, NAN, relative_change(start->sources, source_energy(partition))};
    double *changes = start->values;
    for (size_t done = 0, count; changes && (count = kdkio_block_rows(done, partition->count));
         done += count) {
        double ends[BLOCK_ROWS];
        if (!kdkio_partition_get(partition, KDK_ENERGY, done, ends) ||
            !get_one_term(start, partition, done, count))
            return false;
        for (size_t i = 0; i < count; i++) {
            /* The terms of a body that starts at rest where the potential is 0 show only at the end. */
            double cancelled = cancelled_part(ends[i], partition->scratch[i]);
            changes[done + i] =
                relative_change(weigh_terms(kdkio_energy_of(start, done + i), cancelled), ends[i]);
        }
    }
    return kdkio_ranks_median_and_worst(partition->ranks, changes, changes ? partition->count : 0,
                                        &error->median, &error->worst);
}

void kdkio_energy_free(struct energies *start)
{
    free(start->values);
    free(start->scales);
}
