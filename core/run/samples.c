/* Samples and recorded trajectories. */
#include "core/run/dense_output.h"
#include "core/run/method_choice.h"
#include "core/run/reference_run.h"
#include "core/run/resolution.h"
#include "core/state/bodies.h"
#include "core/state/ends.h"
#include "core/state/events.h"
#include "core/state/forces.h"
#include "core/state/timing.h"

static kdk_status refuse_tolerance(kdk_system *system)
{
    TRY(kdki_settle_method(system));
    if (!system->settings.halves) return KDK_OK;
    return FAIL(KDK_ERROR_CONFLICT,
                "a tolerance holds at the end time only, so it cannot be combined with samples: run once "
                "with the tolerance, then sample a run that uses each body's dt");
}

/* The copy is made first, so that running out of memory leaves the system where it was. */
static kdk_status make_copy(kdk_system *system, kdk_system **copy)
{
    TRY(refuse_tolerance(system));
    TRY(kdk_system_prepare(system));
    kdki_start_reference_run(system);
    TRY(kdk_system_copy(copy, system));
    (*copy)->sampled = (sampled){system, system->edits};
    return kdk_system_prepare(*copy);
}

static bool may_have_other_sources(const kdk_system *copy, const kdk_system *system)
{
    const term *pair = pair_term(system);
    if (!pair || !kdki_has_stops(system)) return false;
    for (size_t i = 0; i < system->count; i++)
        if (is_source(copy, pair_term(copy), i) != is_source(system, pair, i)) return true;
    return system->settings.merges;
}

static kdk_status sample_into(kdk_system *system, kdk_system *copy, double t, run_part part)
{
    if (!isfinite(t)) return FAIL(KDK_ERROR_ARGUMENT, "the time of a sample must be finite, not %g", t);
    if (system->settings.adapts && kdki_has_ends(system) && !is_ensemble(system))
        return kdki_sample_densely(system, copy, t, part);
    TRY(kdki_advance_and_check(system, &(stretch){STEP_TOWARD, 0, t}, part));
    copy->revision += may_have_other_sources(copy, system); /* which its plan lists */
    kdki_gather_arrays(&copy->arrays, &system->arrays, NULL);
    copy->clock = kdki_leading_clock(system); /* the copy may have merged clocks that are equal */
    copy->accelerations_as_of = 0;
    copy->tally = system->tally;
    const kdk_status status = kdki_advance(copy, &(stretch){FINISH_AT, 0, t}, (run_part){copy, 0, 1, NULL});
    kdk_system_clear_crossings(copy); /* the system finds its own when it goes on */
    return status;
}

kdk_status kdk_system_sample(kdk_system *system, double t, kdk_system **sample)
{
    if (!system || !sample) return FAIL_NULL("system and sample");
    USE_DEFAULT_FLOAT_MODE;
    TEMPORARY kdk_system *copy = NULL;
    TRY(make_copy(system, &copy));
    TRY(sample_into(system, copy, t, (run_part){system, 0, 1, NULL}));
    *sample = keep_temporary(&copy);
    return KDK_OK;
}

kdk_status kdk_system_sample_again(kdk_system *system, double t, kdk_system *sample)
{
    if (!system || !sample) return FAIL_NULL("system and sample");
    if (sample->sampled.from != system || sample->sampled.edits != system->edits ||
        sample->count != system->count)
        return FAIL(KDK_ERROR_CONFLICT,
                    "that is no sample of this system as it is now set up; take a new one");
    USE_DEFAULT_FLOAT_MODE;
    TRY(kdk_system_prepare(sample));
    return sample_into(system, sample, t, (run_part){system, 0, 1, NULL});
}

static size_t frame_width(const kdk_system *system)
{
    return system->precision == KDK_FLOAT32 ? sizeof(float) : sizeof(double);
}

kdk_status kdk_system_record_size(const kdk_system *system, size_t frames, size_t *bytes)
{
    if (!system || !bytes) return FAIL_NULL("system and bytes");
    USE_DEFAULT_FLOAT_MODE;
    size_t frame = system->count * (size_t)system->dimension * frame_width(system);
    TRY(kdki_check_memory((2 * (double)frame + sizeof(double)) * (double)frames, (double)frames,
                          "frames of this trajectory"));
    *bytes = frame * frames;
    return KDK_OK;
}

static inline void interleave(double *restrict out, const double *const *rows, size_t axes, size_t count)
{
    for (size_t body = 0; body < count; body++)
#pragma GCC unroll 3
        for (size_t axis = 0; axis < axes; axis++) *out++ = canonical(rows[axis][body]);
}

static void write_frame(const kdk_system *system, state_part part, void *frames, size_t frame)
{
    if (!frames) return;
    const size_t axes = (size_t)system->dimension, count = system->count, start = frame * count * axes;
    if (system->precision == KDK_FLOAT64) {
        const double *rows[KDK_MAX_DIMENSION];
        for (size_t axis = 0; axis < axes; axis++) rows[axis] = part_row(system, part, (int)axis);
        if (axes == 3)
            interleave((double *)frames + start, rows, 3, count);
        else
            interleave((double *)frames + start, rows, axes, count);
        return;
    }
    for (size_t body = 0; body < count; body++)
        for (size_t axis = 0; axis < axes; axis++)
            put_value(frames, start + body * axes + axis, frame_width(system),
                      kdki_state_value(system, part, (int)axis, body));
}

kdk_status kdk_system_record(kdk_system *system, int64_t steps, int64_t every, double *times, void *x,
                             void *v)
{
    if (!system) return FAIL_NULL("system");
    if (steps < 0 || every < 1)
        return FAIL(KDK_ERROR_ARGUMENT,
                    "the steps must not be negative, and a frame is recorded every 1 or more of them");
    USE_DEFAULT_FLOAT_MODE;
    step_count most;
    TRY(refuse_tolerance(system));
    TRY(kdk_system_prepare(system));
    TRY(kdki_measure_goal(system, &(stretch){TAKE_STEPS, (double)steps, 0}, &most));
    for (int64_t done = 0, next;; done += next) {
        if (done % every == 0) {
            if (times) times[done / every] = kdk_system_time(system);
            write_frame(system, PART_X, x, (size_t)(done / every));
            write_frame(system, PART_V, v, (size_t)(done / every));
        }
        if (done == steps) return KDK_OK;
        next = every < steps - done ? every : steps - done;
        double before = (double)done / (double)steps, after = (double)(done + next) / (double)steps;
        TRY(kdki_advance_and_check(system, &(stretch){TAKE_STEPS, (double)next, 0},
                                   (run_part){system, before, after - before, NULL}));
    }
}

static kdk_status check_times(const kdk_system *system, size_t frames, const double *times)
{
    const bool adapts = system->settings.adapts;
    const bool forward = adapts ? times[frames - 1] >= times[0] : kdki_leading_clock(system).dt > 0;
    for (size_t i = 1; i < frames; i++)
        if (!(forward ? times[i] >= times[i - 1] : times[i] <= times[i - 1]))
            return FAIL(KDK_ERROR_ARGUMENT,
                        "the sample times must be in the order of the run, but %g follows %g", times[i],
                        times[i - 1]);
    if (adapts) return KDK_OK;
    step_count most;
    TRY(kdki_measure_goal(system, &(stretch){STEP_TOWARD, 0, times[0]}, &most));
    return kdki_measure_goal(system, &(stretch){STEP_TOWARD, 0, times[frames - 1]}, &most);
}

kdk_status kdk_system_record_at(kdk_system *system, size_t frames, const double *times, void *x, void *v)
{
    if (!system || (frames && !times)) return FAIL_NULL("system and times");
    if (frames == 0) return KDK_OK;
    USE_DEFAULT_FLOAT_MODE;
    TEMPORARY kdk_system *copy = NULL;
    TRY(make_copy(system, &copy));
    TRY(check_times(system, frames, times));
    for (size_t i = 0; i < frames; i++) {
        double before = (double)i / (double)frames, after = (double)(i + 1) / (double)frames;
        TRY(sample_into(system, copy, times[i], (run_part){system, before, after - before, NULL}));
        write_frame(copy, PART_X, x, i);
        write_frame(copy, PART_V, v, i);
    }
    return KDK_OK;
}
