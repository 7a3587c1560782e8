#include "cli/energy.h"

#include <math.h>
#include <string.h>

#include "cli/ranks.h"
#include "cli/report.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

bool energy_reserve(struct job *job)
{
    if (!kdk_system_conserves_energy(job->system)) return true;
    job->start_energy = allocate(job->share_count, sizeof(double));
    return job->start_energy != NULL;
}

static double source_energy(const struct job *job)
{
    double energy;
    return kdk_system_source_energy(job->system, &energy) == KDK_OK ? energy : NAN;
}

bool energy_note_start(struct job *job)
{
    job->bookmark.source_energy = source_energy(job);
    return !job->start_energy || library_ok(kdk_system_get(job->system, KDK_ENERGY, job->sources_before,
                                                           job->share_count, job->start_energy));
}

/* NaN where there is none: for a non-finite body, or one that leaves an energy of 0. */
static double relative_change(double start, double end)
{
    double change = end == start && isfinite(end) ? 0 : fabs((end - start) / start);
    return isfinite(change) ? change : NAN;
}

/* The value with `below` others below it, over all ranks and without sorting or moving any: positive doubles
 * are ordered as their bits are, so counting finds one digit of it at a time. */
static bool select_value(const double *values, size_t count, uint64_t below, double *selected)
{
    uint64_t found = 0;
    for (int shift = 64 - DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
        uint64_t counts[DIGITS] = {0};
        for (size_t i = 0; i < count; i++) {
            uint64_t bits;
            memcpy(&bits, &values[i], sizeof bits);
            if ((bits ^ found) >> shift < DIGITS) counts[(bits >> shift) % DIGITS]++;
        }
        if (!ranks_sum(counts, DIGITS)) return false;
        uint64_t digit = 0;
        while (digit < DIGITS - 1 && below >= counts[digit]) below -= counts[digit++];
        found |= digit << shift;
    }
    memcpy(selected, &found, sizeof found);
    return true;
}

bool energy_measure(struct job *job, struct energy_error *error)
{
    *error =
        (struct energy_error){NAN, NAN, relative_change(job->bookmark.source_energy, source_energy(job))};
    double *changes = job->start_energy, worst = 0;
    size_t kept = 0;
    for (size_t done = 0, count; changes && (count = block_rows(done, job->share_count)); done += count) {
        if (!library_ok(
                kdk_system_get(job->system, KDK_ENERGY, job->sources_before + done, count, job->scratch)))
            return false;
        for (size_t i = 0; i < count; i++) {
            double change = relative_change(job->start_energy[done + i], job->scratch[i]);
            if (isnan(change)) continue;
            changes[kept++] = change;
            if (change > worst) worst = change;
        }
    }
    uint64_t all = kept;
    if (!ranks_sum(&all, 1) || !ranks_max(&worst, 1)) return false;
    if (!all) return true;
    error->worst = worst;
    return select_value(changes, kept, all / 2, &error->median);
}
