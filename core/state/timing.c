#include "timing.h"

#include "core/state/bodies.h"
#include "core/state/ends.h"
#include "core/state/tables.h"

#include <float.h>

static kdk_status check_clock_value(const kdk_system *system, kdk_field field, double value)
{
    if (field == KDK_TIME)
        return isfinite(value) ? KDK_OK : FAIL(KDK_ERROR_ARGUMENT, "the time must be finite, not %g", value);
    if (value == 0 || !isfinite(value))
        return FAIL(KDK_ERROR_ARGUMENT, "dt must be finite and not zero, but is %g", value);
    if (overflows(system, value) || (system->width == sizeof(float) && fabs(value) < FLT_MIN))
        return FAIL(
            KDK_ERROR_RANGE,
            "dt = %g is outside the range of float32: rescale the units, or use the precision float64",
            value);
    return KDK_OK;
}

/* A new time, or a different dt, restarts a clock. */
static body_clock clock_with(body_clock clock, kdk_field field, double value)
{
    if (field == KDK_TIME) return clock_from(value, clock.dt);
    return value == clock.dt ? clock : clock_from(clock.time, value);
}

/* `values` has one for each body if `step` is 1, and one for all if it is 0. */
static void set_each(kdk_system *system, kdk_field field, size_t first, size_t count, const double *values,
                     size_t step)
{
    body_clock *clocks = clocks_of(system);
    double *stop_times = field == KDK_TIME ? stop_times_of(system) : NULL;
    /* The next plan merges clocks that turn out to be equal, and a first dt may change the method. */
    if (clocks || (field == KDK_DT && !system->has_dt)) revise(system);
    system->has_dt |= field == KDK_DT;
    for (size_t i = 0; clocks && i < count; i++)
        clocks[first + i] = clock_with(clocks[first + i], field, values[i * step]);
    for (size_t i = 0; stop_times && i < count; i++) stop_times[first + i] = values[i * step];
    kdki_reset_arrays(&system->arrays, field == KDK_DT ? RESET_BY_DT : RESET_BY_MOVE, first, count);
}

kdk_status kdki_set_clocks(kdk_system *system, kdk_field field, size_t first, size_t count,
                           const double *values)
{
    for (size_t i = 0; i < count; i++) TRY(check_clock_value(system, field, values[i]));
    if (count == 0) return KDK_OK;
    TRY(kdki_need_own_array(system, CLOCKS));
    set_each(system, field, first, count, values, 1);
    return KDK_OK;
}

static kdk_status set_all_clocks(kdk_system *system, kdk_field field, double value)
{
    if (!system) return FAIL_NULL("system");
    USE_DEFAULT_FLOAT_MODE;
    TRY(check_clock_value(system, field, value));
    edit(system);
    system->clock = clock_with(system->clock, field, value);
    set_each(system, field, 0, system->count, &value, 0);
    return KDK_OK;
}

kdk_status kdk_system_set_time(kdk_system *system, double t)
{
    return set_all_clocks(system, KDK_TIME, t);
}

kdk_status kdk_system_set_dt(kdk_system *system, double dt)
{
    return set_all_clocks(system, KDK_DT, dt);
}

void kdki_restart_clocks(kdk_system *system)
{
    body_clock *clocks = clocks_of(system) ? clocks_of(system) : &system->clock;
    for (size_t i = 0; i < (clocks_of(system) ? system->count : 1); i++)
        clocks[i] = clock_from(clocks[i].time, clocks[i].dt);
}

static bool keeps_up(const kdk_system *system, size_t body)
{
    const int status = statuses_of(system)[body];
    return !is_stop(status) && status != KDK_BODY_WAITING &&
           !(system->settings.adapts && status == KDK_BODY_UNCONVERGED);
}

body_clock kdki_leading_clock(const kdk_system *system)
{
    if (!clocks_of(system) || system->count == 0) return system->clock;
    for (size_t i = 0; i < system->count; i++)
        if (keeps_up(system, i)) return clocks_of(system)[i];
    return clocks_of(system)[0];
}

double kdk_system_time(const kdk_system *system)
{
    if (!system) return NAN;
    if (system->settings.adapts) download_bodies(system);
    const double time = kdki_leading_clock(system).time;
    for (size_t i = 1; clocks_of(system) && i < system->count; i++)
        if (keeps_up(system, i) && clocks_of(system)[i].time != time) return NAN;
    return time;
}

void kdki_merge_clocks(kdk_system *system)
{
    const body_clock *clocks = clocks_of(system);
    if (!clocks || system->settings.adapts || may_have_ends(system) || members_in(system)) return;
    for (size_t i = 1; i < system->count; i++)
        if (clocks[i].origin != clocks[0].origin || clocks[i].dt != clocks[0].dt ||
            clocks[i].steps != clocks[0].steps)
            return;
    system->clock = kdki_leading_clock(system);
    kdki_drop_array(&system->arrays.at[CLOCKS]);
    revise(system);
}

kdk_status kdki_count_steps(const kdk_system *system, const stretch *goal, step_count *most)
{
    if (!clocks_of(system)) return kdki_steps_for(system->clock, goal, most);
    /* A clock without a dt checks the target, should every body have stopped. */
    *most = (step_count){0, true};
    if (!isnan(goal->target) || goal->kind != FINISH_AT || !kdki_has_ends(system))
        TRY(kdki_steps_for(clock_from(0, 0), goal, most));
    for (size_t i = 0; i < system->count; i++) {
        step_count needed = {0, true};
        const stretch own = stretch_for(system, i, goal);
        if (!is_stopped(system, i)) TRY(kdki_steps_for(clocks_of(system)[i], &own, &needed));
        if (goal->kind == TAKE_STEPS) needed.steps = goal->steps;
        *most = (step_count){fmax(most->steps, needed.steps), most->lands && needed.lands};
    }
    return KDK_OK;
}

kdk_status kdki_measure_goal(const kdk_system *system, const stretch *goal, step_count *most)
{
    TRY(kdki_count_steps(system, goal, most));
    return kdki_check_reach(system, goal);
}

void kdki_tick(kdk_system *system, const stretch *stretch)
{
    body_clock *clocks = clocks_of(system);
    const struct stretch first = stretch_for(system, 0, stretch);
    const double taken = step_range_of(clock_of(system, 0), &first).steps;
    bool alike = system->tally.steps >= 0;
    if (!clocks) system->clock = clock_after(system->clock, stretch);
    for (size_t i = 0; clocks && i < system->count; i++) {
        const struct stretch own = stretch_for(system, i, stretch);
        alike &= step_range_of(clocks[i], &own).steps == taken;
        clocks[i] = clock_after(clocks[i], &own);
    }
    system->tally.steps = alike ? system->tally.steps + (int64_t)taken : -1;
}

void kdki_mark_waiting(kdk_system *system, const stretch *goal)
{
    for (size_t i = 0; clocks_of(system) && i < system->count; i++) {
        uint8_t *status = &statuses_of(system)[i];
        bool waits;
        kdki_stretch_for(system, i, goal, &waits);
        if (*status == KDK_BODY_OK || *status == KDK_BODY_WAITING)
            *status = waits ? KDK_BODY_WAITING : KDK_BODY_OK;
    }
}

void kdki_land(kdk_system *system, double goal)
{
    body_clock *clocks = clocks_of(system);
    if (!clocks) system->clock.time = goal;
    for (size_t i = 0; clocks && i < system->count; i++) {
        const stretch own = stretch_for(system, i, &(stretch){FINISH_AT, 0, goal});
        const double target = own.target;
        if (own.kind != FINISH_AT) continue;
        step_count left = is_stopped(system, i) ? kdki_steps_until(clocks[i], target) : (step_count){0, true};
        if (left.steps != 0 || !left.lands) system->tally.steps = -1;
        if (left.lands && left.steps >= 0 && clocks[i].steps + left.steps < MAX_STEPS)
            clocks[i].steps += left.steps;
        else
            clocks[i] = clock_from(target, clocks[i].dt);
        clocks[i].time = target;
    }
}
