#include "rounding.h"

#include "core/run/advance.h"
#include "core/state/bodies.h"
#include "core/state/select.h"
#include "core/steppers/methods.h"

#include <float.h>

enum { TRIAL_STEPS = 131 }; /* a prime, so that no orbit is back at its start */

/* Rounding matters once it takes this much of a body's motion, and has added up to so many last digits. */
#define LOST_FRACTION 0.03
static const double harmless_digits[] = {[PART_X] = 4, [PART_V] = 256};

static kdk_status run_trial(kdk_system **trial, const kdk_system *system, const extreme_bodies *found,
                            kdk_precision precision)
{
    TRY(kdki_select(trial, system, found->bodies, found->count, precision));
    TRY(kdk_system_set_method(*trial, kdk_system_method(system)));
    (*trial)->settings.threads = 1;
    return kdki_advance(*trial, &(stretch){TAKE_STEPS, TRIAL_STEPS, 0}, (run_part){*trial, 0, 1, NULL});
}

static double harmless_steps(const kdk_system *system, size_t body, const kdk_system *rough,
                             const kdk_system *fine, size_t i, state_part part)
{
    double moved = 0, lost = 0, digit = 0;
    for (int axis = 0; axis < system->dimension; axis++) {
        const double start = kdki_state_value(system, part, axis, body),
                     exact = kdki_state_value(fine, part, axis, i);
        const double miss = fabs(kdki_state_value(rough, part, axis, i) - exact);
        moved = fmax(moved, fabs(exact - start));
        if (miss > lost) lost = miss, digit = FLT_EPSILON * fabs(start);
    }
    /* More than a digit a stage has another cause, such as a step that is too long. */
    const double stages = kdki_method_of(system)->info.evaluations + 1;
    if (!(lost > LOST_FRACTION * moved) || lost > TRIAL_STEPS * stages * digit) return INFINITY;
    return harmless_digits[part] * digit / lost * TRIAL_STEPS;
}

static bool calls_the_host(const kdk_system *system)
{
    for (size_t i = 0; i < system->terms.count; i++)
        if (system->terms.at[i]->force->callback) return true;
    return false;
}

kdk_status kdki_check_rounding(kdk_system *system, const extreme_bodies *found)
{
    if (system->precision != KDK_FLOAT32 || calls_the_host(system)) return KDK_OK;
    TEMPORARY kdk_system *rough = NULL, *fine = NULL;
    kdk_status status = run_trial(&rough, system, found, KDK_FLOAT32);
    if (!status) status = run_trial(&fine, system, found, KDK_FLOAT64);
    /* Settings that cannot be stepped are for kdk_system_prepare to refuse. */
    if (status) return status == KDK_ERROR_MEMORY ? status : KDK_OK;
    double *least = &system->tally.harmless_steps;
    *least = INFINITY;
    for (size_t i = 0; i < found->count; i++)
        for (state_part part = PART_X; part <= PART_V; part++)
            *least = fmin(*least, harmless_steps(system, found->bodies[i], rough, fine, i, part));
    return KDK_OK;
}
