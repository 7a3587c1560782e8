/* The defaults of a run, and the flags that cannot go together. */
#include <math.h>

#include "cli/options.h"
#include "cli/report.h"

static const double DEFAULT_DT = 0.5, DEFAULT_CHECKPOINT_SECONDS = 300;
enum { DEFAULT_STEPS = 1000 };

static bool has_dt(const struct options *options)
{
    return options->dt.column || !isnan(options->dt.value);
}

static bool has_end(const struct options *options)
{
    return options->steps != NOT_GIVEN || !isnan(options->until);
}

static void fill_defaults(struct options *options)
{
    size_t times = options_at_count(options);
    if (!has_end(options) && times) options->until = options_at(options, times - 1);
    if (!options->file && !options->kind && !options->force_count) {
        options->kind = "disc";
        options->forces[options->force_count++].name = "galaxy";
        if (!has_dt(options)) options->dt.value = DEFAULT_DT;
        if (!has_end(options)) options->steps = DEFAULT_STEPS;
    }
    if (isnan(options->t0)) options->t0 = 0;
    if (options->box_axes && !options->boundary) options->boundary = "periodic";
    if (options->checkpoint && isnan(options->checkpoint_every))
        options->checkpoint_every = DEFAULT_CHECKPOINT_SECONDS;
}

bool options_complete_run(struct options *options)
{
    fill_defaults(options);
    bool tolerance = !isnan(options->tolerance), snapshots = options_want_snapshots(options);
    bool every = options->every != NOT_GIVEN, at = options_at_count(options) > 0,
         until = !isnan(options->until);
    const struct {
        bool broken;
        const char *reason;
    } rules[] = {
        {options->file && options->kind, "give a file of bodies or --generate, not both"},
        {!options->file && !options->kind, "--force needs bodies: give a file of them, or --generate"},
        {!has_dt(options), "a run needs a step: give --dt"},
        {!has_end(options), "a run needs an end: give --steps or --until"},
        {options->steps != NOT_GIVEN && until, "give --steps or --until, not both"},
        {options->max_halvings != NOT_GIVEN && !tolerance, "--max-halvings needs --tolerance"},
        {options->boundary && !options->box_axes, "--boundary needs --box"},
        {!isnan(options->checkpoint_every) && !options->checkpoint, "--checkpoint-every needs --checkpoint"},
        {options->columns[0] && !options->plot, "--columns needs --plot"},
        {every && at, "give --every or --at, not both"},
        {tolerance && snapshots,
         "--tolerance cannot be combined with --every or --at: it runs each body again "
         "from the start, so there is no one run to take snapshots of"},
        {tolerance && options->checkpoint, "--tolerance cannot be combined with --checkpoint: it runs each "
                                           "body again from the start, so there is "
                                           "no state on the way to save"},
        {snapshots && !options->output && !options->plot,
         "snapshots need somewhere to go: give -o or --plot"},
        {options->dt.column && every && until,
         "with a dt per body, bodies reach --until at different steps: use --at, or --every with --steps"},
        {options->dt.column && at && !until,
         "with a dt per body, bodies end --steps at different times: use --every, or --at with --until"},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (rules[i].broken) return fail_usage("%s", rules[i].reason);
    return true;
}
