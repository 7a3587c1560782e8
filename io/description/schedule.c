#include "io/description/schedule.h"

#include <math.h>

#include "io/base/failure.h"

bool kdkio_leads_to(double from, double to, double dt)
{
    return to == from || (to > from) == (dt > 0);
}

static double time_after(const struct options *options, int64_t steps)
{
    return options->t0 + (double)steps * options->dt.value;
}

static bool is_step_time(const struct options *options, int64_t steps, double time)
{
    int64_t whole;
    int lands;
    return kdk_steps_to(options->t0, options->dt.value, time, &whole, &lands) == KDK_OK && lands &&
           whole == steps;
}

/* Counts a last, shorter step. The time has been checked. */
static int64_t steps_to(const struct options *options, double time)
{
    int64_t whole = 0;
    int lands = true;
    kdk_steps_to(options->t0, options->dt.value, time, &whole, &lands);
    return whole + !lands;
}

static bool check_until(const struct options *options)
{
    double dt = options->dt.value;
    if (!kdkio_leads_to(options->t0, options->until, dt))
        return fail_usage("`until` %.15g is %s the start, t0 = %.15g, so `dt` must be %s", options->until,
                          dt > 0 ? "before" : "after", options->t0, dt > 0 ? "negative" : "positive");
    return (options->until - options->t0) / dt <= LARGEST_COUNT ||
           fail_usage("`until` %.15g is more than 2^53 steps away; use a larger `dt`", options->until);
}

static bool count_sample_frames(struct schedule *schedule)
{
    const struct options *options = schedule->options;
    bool until = !isnan(options->until), ends_on_sample = false;
    double end = until ? options->until : time_after(options, options->steps);
    double direction = options->dt.column ? end - options->t0 : options->dt.value, previous = options->t0;
    for (size_t i = 0; i < options_at_count(options); i++) {
        double time = options_at(options, i);
        if (i && (ends_on_sample || time == previous || !kdkio_leads_to(previous, time, direction)))
            return fail_usage("`at`: %.15g follows %.15g; list each time once, in the order of the run, "
                              "up to its end at %.15g",
                              time, previous, end);
        ends_on_sample = until ? time == end : is_step_time(options, options->steps, time);
        if (!kdkio_leads_to(previous, time, direction) ||
            !(ends_on_sample || kdkio_leads_to(time, end, direction)))
            return fail_usage("`at`: %.15g is outside the run, which goes from %.15g to %.15g", time,
                              options->t0, end);
        previous = time;
    }
    schedule->frames = options_at_count(options) + !ends_on_sample;
    schedule->written = options->final_frame ? schedule->frames : options_at_count(options);
    return true;
}

bool kdkio_schedule_make(struct schedule *schedule, const struct options *options, int64_t track_every)
{
    *schedule = (struct schedule){options, options->steps, options->every, 1, 1};
    if (!isnan(options->until) && !options->dt.column) {
        if (!check_until(options)) return false;
        schedule->steps = steps_to(options, options->until);
    }
    if (options_at_count(options)) return count_sample_frames(schedule);
    if (schedule->every == NOT_GIVEN) schedule->every = track_every;
    if (schedule->every != NOT_GIVEN)
        schedule->frames += (size_t)((schedule->steps + schedule->every - 1) / schedule->every);
    if (options->every == NOT_GIVEN) return true;
    bool whole = isnan(options->until) || is_step_time(options, schedule->steps, options->until);
    schedule->written =
        schedule->frames - !(options->final_frame || (whole && schedule->steps % options->every == 0));
    return true;
}

struct goal kdkio_schedule_goal(const struct schedule *schedule, size_t frame)
{
    const struct options *options = schedule->options;
    if (frame + 1 == schedule->frames) {
        bool until = !isnan(options->until);
        return (struct goal){until, true, schedule->steps,
                             until ? options->until : time_after(options, schedule->steps)};
    }
    if (schedule->every != NOT_GIVEN) {
        int64_t step = (int64_t)frame * schedule->every;
        return (struct goal){false, false, step, time_after(options, step)};
    }
    double time = options_at(options, frame);
    return (struct goal){true, false, options->dt.column ? NOT_GIVEN : steps_to(options, time), time};
}
