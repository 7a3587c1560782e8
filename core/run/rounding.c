/* An increment near the last digit of x or v is rounded away, or up, in the same direction at every step.
 * Bodies whose increments are so small take trial steps in float32 and in float64. */
#include "core/run/advance.h"
#include "core/run/batch.h"
#include "core/state/bodies.h"
#include "core/state/select.h"
#include "core/steppers/methods.h"

#include <float.h>

/* A body has to fail both, since one that starts from rest soon gets going. They are primes, so that no orbit
 * is back at its start. */
static const double trial_steps[] = {131, 2099};
enum { HARMLESS_DIGITS_OF_V = 256, MOST_SOURCES = 256 };

typedef struct {
    harmless_loss harmless;
    double stages; /* each of which can round once */
    kdk_system *start, *narrow, *wide;
    double steps, *halfway; /* of the trial, and the losses after half of them */
} trial;

static double harmless_digits(const trial *self, state_part part)
{
    return part == PART_X ? self->harmless.digits : HARMLESS_DIGITS_OF_V;
}

static double allowed_loss(const trial *self, double motion, double along_axis)
{
    const double of_all = self->harmless.fraction * motion, of_axis = self->harmless.of_an_axis * along_axis;
    return of_all < of_axis ? of_all : of_axis;
}

static bool is_slow(const trial *self, const batch *some, size_t body, state_part part)
{
    const kdk_system *system = some->copy;
    const size_t axes = (size_t)system->dimension;
    const double *slopes = some->slopes[part] + body * axes, *a = some->slopes[PART_V] + body * axes;
    const double dt = fabs(clock_of(system, body).dt), rounding = self->stages * FLT_EPSILON / 2;
    double fastest = 0;
    for (size_t axis = 0; axis < axes; axis++)
        fastest = fabs(slopes[axis]) > fastest ? fabs(slopes[axis]) : fastest;
    for (size_t axis = 0; axis < axes; axis++)
        if (dt * allowed_loss(self, fastest, fabs(slopes[axis])) <
                rounding * fabsf(((const float *)part_row(system, part, (int)axis))[body]) &&
            (slopes[axis] != 0 || a[axis] != 0))
            return true;
    return false;
}

static double loss(const trial *self, int row, size_t body)
{
    return fabs(((const float *)row_at(self->narrow, row))[body] -
                ((const double *)row_at(self->wide, row))[body]);
}

static bool loses_motion(const trial *self, size_t body, state_part part, double run_steps)
{
    const int axes = self->start->dimension;
    double moved[KDK_MAX_DIMENSION], motion = 0;
    for (int axis = 0; axis < axes; axis++) {
        moved[axis] = fabs(kdki_state_value(self->wide, part, axis, body) -
                           kdki_state_value(self->start, part, axis, body));
        motion = fmax(motion, moved[axis]);
    }
    const double harmless = harmless_digits(self, part) * FLT_EPSILON * kdki_length(self->start, part, body);
    for (int axis = 0, row = (int)part * axes; axis < axes; axis++, row++) {
        const double lost = loss(self, row, body), start = kdki_state_value(self->start, part, axis, body);
        /* A body that comes to rest loses no more. */
        const double rate =
            fmax(lost - self->halfway[row * self->start->count + body], 0) / (self->steps / 2);
        /* More than a digit a stage has another cause, such as a step that is too long. */
        if (lost > allowed_loss(self, motion, moved[axis]) &&
            lost <= self->steps * self->stages * FLT_EPSILON * fabs(start) &&
            lost + rate * (run_steps - self->steps) > harmless)
            return true;
    }
    return false;
}

static kdk_status step_both(const trial *self, double steps)
{
    TRY(kdki_advance(self->narrow, &(stretch){TAKE_STEPS, steps, 0},
                     (run_part){self->narrow, .fraction = 1}));
    return kdki_advance(self->wide, &(stretch){TAKE_STEPS, steps, 0}, (run_part){self->wide, .fraction = 1});
}

/* Clears those of the suspects that pass. */
static kdk_status try_suspects(trial self, const batch *some, run_length run, bool *suspects)
{
    const kdk_system *system = some->copy;
    SCRATCH size_t *bodies = kdki_array_create(system->count, sizeof *bodies);
    if (!bodies) return FAIL_MEMORY();
    size_t count = 0;
    for (size_t i = 0; i < system->count; i++)
        if (suspects[i] || i < some->sources) bodies[count++] = i;
    SCRATCH double *halfway = self.halfway = kdki_array_create(count, state_rows(system) * sizeof *halfway);
    if (!halfway) return FAIL_MEMORY();
    TEMPORARY kdk_system *start = NULL, *narrow = NULL, *wide = NULL;
    TRY(kdki_select(&start, system, bodies, count, KDK_FLOAT32));
    TRY(kdki_select(&narrow, system, bodies, count, KDK_FLOAT32));
    TRY(kdki_select(&wide, system, bodies, count, KDK_FLOAT64));
    TRY(kdk_system_set_method(narrow, kdk_system_method(system)));
    TRY(kdk_system_set_method(wide, kdk_system_method(system)));
    self.start = start, self.narrow = narrow, self.wide = wide;
    TRY(step_both(&self, floor(self.steps / 2)));
    for (int row = 0; row < state_rows(system); row++)
        for (size_t i = 0; i < count; i++) halfway[row * count + i] = loss(&self, row, i);
    TRY(step_both(&self, ceil(self.steps / 2)));
    for (size_t i = 0; i < count; i++) {
        const double steps = steps_in(run, start, i);
        suspects[bodies[i]] &= loses_motion(&self, i, PART_X, steps) || loses_motion(&self, i, PART_V, steps);
    }
    return KDK_OK;
}

/* Where no trial is possible: whether the motion is lost in rounding even after the pull has acted for a
 * while. */
static bool stays_slow(const trial *self, const batch *some, size_t body, double steps)
{
    const size_t axes = (size_t)some->copy->dimension;
    const double dt = fabs(clock_of(some->copy, body).dt),
                 digit = FLT_EPSILON * kdki_length(some->copy, PART_X, body);
    double move = 0;
    for (size_t at = body * axes; at < (body + 1) * axes; at++)
        move = fmax(move, dt * (fabs(some->slopes[PART_X][at]) +
                                fabs(some->slopes[PART_V][at]) * dt * fmin(steps, trial_steps[0])));
    return move * self->harmless.of_an_axis < digit / 2 && move * steps > self->harmless.digits * digit;
}

kdk_status kdki_check_rounding(const batch *some, run_length run, harmless_loss harmless)
{
    const kdk_system *system = some->copy;
    if (system->precision != KDK_FLOAT32) return KDK_OK;
    trial self = {harmless, .stages = kdki_method_of(system)->info.evaluations + 1};
    SCRATCH bool *suspects = kdki_array_create(system->count, sizeof *suspects);
    if (!suspects) return FAIL_MEMORY();
    for (size_t i = 0; i < system->count; i++)
        for (state_part part = PART_X; part <= PART_V; part++)
            suspects[i] |= steps_in(run, system, i) * self.stages / 2 > harmless_digits(&self, part) &&
                           is_slow(&self, some, i, part);
    bool is_tried = some->sources <= MOST_SOURCES && !calls_the_host(system);
    for (size_t k = 0; is_tried && k < COUNT_OF(trial_steps) && memchr(suspects, true, system->count); k++) {
        self.steps = run.duration > 0 ? trial_steps[k] : fmin(trial_steps[k], ceil(run.steps));
        const kdk_status status = try_suspects(self, some, run, suspects);
        if (status == KDK_ERROR_MEMORY) return status;
        is_tried = !status; /* it may go further than a table in time does */
    }
    for (size_t i = 0; i < system->count; i++)
        some->doubts[i] |= suspects[i] && (is_tried || stays_slow(&self, some, i, steps_in(run, system, i)));
    return KDK_OK;
}
