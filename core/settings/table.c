/* A system's settings, one row each. A row makes the key of a job, the command's flag and its help, and
 * Python's keyword. Most need only a member in core/state/settings.h. */
#include "core/state/derivatives.h"
#include "core/state/ensemble.h"
#include "core/state/events.h"
#include "core/state/merging.h"
#include "core/state/radii.h"
#include "core/steppers/mapping.h"

typedef struct {
    kdk_setting info;
    /* Its place in the settings, unless 0: a double, or for a name its index among the choices, as an
     * int64_t. */
    size_t member;
    /* One of these may come first, to refuse the value or to act on it. */
    kdk_status (*take_number)(kdk_system *system, double number);
    kdk_status (*take_text)(kdk_system *system, const char *text);
    kdk_status (*turn_on)(kdk_system *system);
    bool is_analysis; /* a switch that loads the plugin of its name */
} setting;

#define MEMBER(name) .member = offsetof(settings, name)

static kdk_status take_threads(kdk_system *system, double threads)
{
    return kdk_system_set_threads(system, (int)threads);
}

static kdk_status take_tolerance(kdk_system *system, double tolerance)
{
    return kdk_system_set_tolerance(system, tolerance, system->settings.halvings);
}

static kdk_status take_halvings(kdk_system *system, double halvings)
{
    if (halvings == 0 || !(system->settings.method && system->settings.adapts))
        return kdk_system_set_tolerance(system, system->settings.tolerance, (int)halvings);
    return FAIL(KDK_ERROR_CONFLICT,
                "`max_halvings` is for a fixed step; with adaptive steps, `max_steps` bounds the work");
}

static kdk_status take_longest_step(kdk_system *system, double step)
{
    if (step == 0 || in_lanes(system, step) > 0) return KDK_OK;
    return FAIL(KDK_ERROR_ARGUMENT, "a longest step of %g rounds to 0 in float32", step);
}

static kdk_status take_radius(kdk_system *system, double radius, double inner, double outer)
{
    if (radius == 0) return FAIL(KDK_ERROR_ARGUMENT, "a stopping radius must be positive, not 0");
    const double square = in_lanes(system, radius * radius);
    if (square == 0 || !isfinite(square))
        return FAIL(KDK_ERROR_RANGE,
                    "the square of the stopping radius %g is outside the range of %s: rescale the units",
                    radius, kdk_precision_name(system->precision));
    if (outer > 0 && inner >= outer)
        return FAIL(KDK_ERROR_CONFLICT, "stopping within %g and beyond %g leaves a body nowhere to move",
                    inner, outer);
    return kdki_need_own_array(system, STOP_TIMES);
}

static kdk_status take_outer_radius(kdk_system *system, double radius)
{
    return take_radius(system, radius, system->settings.stop_within, radius);
}

static kdk_status take_inner_radius(kdk_system *system, double radius)
{
    TRY(take_radius(system, radius, radius, system->settings.stop_beyond));
    return is_ensemble(system) ? kdki_need_array(&system->arrays, &kdki_hits, 1) : KDK_OK;
}

static kdk_status take_derivatives(kdk_system *system, const char *names)
{
    TRY(kdki_set_derivatives(system, names));
    kdki_fit_crossings(system);
    return kdki_renew_mapped_tangents(system);
}

/* Front ends apply them in this order, after the forces. */
static const setting rows[] = {
#ifndef __wasm__
    {{"systems", "name", "COLUMN",
      .help = "rows with one value there are a system, and feel only each other"},
     .take_text = kdki_group_bodies},
#endif
    {{"method", "name", "NAME", .help = "see kickdrift methods (adaptive; verlet if there is a dt)"},
     .take_text = kdk_system_set_method},
    {{"backend", "name", "NAME", .help = "auto, scalar, avx2, avx512, neon, or gpu[:N] (auto)",
      .is_of_machine = true},
     .take_text = kdk_system_set_backend},
    {{"threads", "count", "N", "the most threads to use (0: every CPU)", .maximum = KDK_MAX_THREADS,
      .is_of_machine = true},
     .take_number = take_threads},
    {{"tolerance", "positive", "E",
      .help = "adaptive: the error of a step (1e-9); else halve dt until a run's is below E"},
     .take_number = take_tolerance},
    {{"max_halvings", "count", "N", "the most halvings for --tolerance (12)", .needs = "tolerance",
      .minimum = 2, .maximum = 30},
     .take_number = take_halvings},
    {{"max_step", "positive", "DT", "the longest adaptive step", .dimension = "T"},
     MEMBER(longest_step),
     .take_number = take_longest_step},
    {{"max_steps", "count", "N", "the most adaptive steps for a body (1000000)", .minimum = 1,
      .maximum = 0x1p53},
     MEMBER(most_steps)},
    {{"estimate_error", "switch", .help = "fill the column error from a tighter second run"},
     .turn_on = kdk_system_estimate_error},
    {{"elements", "switch", .help = "add the columns a,e,inc,node,peri,mean_anomaly"},
     .turn_on = kdk_system_add_elements},
    {{"actions", "switch", .help = "add the columns jr,jz,lz, with their frequencies and angles"},
     .is_analysis = true},
    {{"stop_beyond", "positive", "R", "freeze bodies further than R from the origin", .dimension = "L"},
     MEMBER(stop_beyond),
     .take_number = take_outer_radius},
    {{"stop_within", "positive", "R",
      "freeze bodies nearer than R to the origin, or within a source's @column", .dimension = "L"},
     MEMBER(stop_within),
     .take_number = take_inner_radius},
    {{"merge", "switch", .help = "join sources that touch; their radii are the column radius"},
     .turn_on = kdki_turn_on_merging},
    {{"stop_when", "event", "EVENT", .help = "freeze bodies at an event"}, .take_text = kdk_system_stop_when},
    {{"section", "event", "EVENT",
      .help = "find the crossings of x=0[:up|:down], pericenter, approach:Earth, a plugin..."},
     .take_text = kdk_system_set_section},
    {{"frame", "name", "inertial|turning",
      .help = "of the output and events; the second turns with a force (inertial)"},
     MEMBER(frame_turns)},
    {{"restitution", "number", "K", "the part of its speed across a wall that a body keeps (1)",
      .needs = "boundary=reflect", .maximum = 1},
     MEMBER(restitution)},
    {{"derivatives", "name", "LIST",
      .help = "add the derivatives by state, by parameters, or by N.NAME of force N"},
     .take_text = take_derivatives},
};

const kdk_setting *kdk_setting_at(size_t index)
{
    return index < COUNT_OF(rows) ? &rows[index].info : NULL;
}

static bool is_kind(const kdk_setting *info, const char *kind)
{
    return strcmp(info->kind, kind) == 0;
}

static kdk_status check_number(const kdk_setting *info, double number)
{
    const bool is_in_range = number >= info->minimum && number <= info->maximum;
    if (is_kind(info, "number") && !is_in_range)
        return FAIL(KDK_ERROR_ARGUMENT, "`%s` must be from %g to %g, not %g", info->key, info->minimum,
                    info->maximum, number);
    if (is_kind(info, "count") && number != 0 && !(is_in_range && number == floor(number)))
        return FAIL(KDK_ERROR_ARGUMENT, "`%s` must be a whole number from %.0f to %.0f, not %.15g", info->key,
                    info->minimum, info->maximum, number);
    if (is_kind(info, "positive") && !(number >= 0))
        return FAIL(KDK_ERROR_ARGUMENT, "`%s` must be positive, not %g", info->key, number);
    return KDK_OK;
}

static kdk_status set_number(kdk_system *system, const setting *row, double number)
{
    kdk_status status = check_number(&row->info, number);
    if (!status && row->take_number) status = row->take_number(system, number);
    if (!status && row->member) *(double *)((char *)&system->settings + row->member) = number + 0; /* no −0 */
    return status;
}

static kdk_status set_choice(kdk_system *system, const setting *row, const char *name)
{
    enum { MOST_CHOICES = 16 };
    name_list all = {""};
    kdki_list_name(&all, row->info.value);
    const char *choices[MOST_CHOICES];
    size_t count = 0, index;
    for (char *rest = all.text; rest && count < MOST_CHOICES;) choices[count++] = strsep(&rest, "|");
    TRY(kdki_choose(row->info.key, name, choices, count, &index));
    *(int64_t *)((char *)&system->settings + row->member) = (int64_t)index;
    return KDK_OK;
}

kdk_status kdk_system_configure(kdk_system *system, const char *key, double number, const char *text)
{
    if (!system) return FAIL_NULL("system");
    USE_DEFAULT_FLOAT_MODE;
    const char *keys[COUNT_OF(rows)];
    for (size_t i = 0; i < COUNT_OF(rows); i++) keys[i] = rows[i].info.key;
    size_t index;
    TRY(kdki_choose("setting", key, keys, COUNT_OF(keys), &index));
    const setting *row = &rows[index];
    if (row->take_text) return row->take_text(system, text);
    if (is_kind(&row->info, "switch") && number != 1)
        return FAIL(KDK_ERROR_ARGUMENT, "`%s` can only be turned on, with the number 1", key);
    if (row->turn_on) return row->turn_on(system);
#ifdef WITHOUT_SLEEF
    if (row->is_analysis) kdki_warn(&system->warnings, "`%s` calls " LIBM_WARNING, key);
#endif
    if (row->is_analysis)
        return revised(system, kdki_load_analysis(&system->settings.analysis, row->info.key));
    if (text && !is_kind(&row->info, "name"))
        return FAIL(KDK_ERROR_ARGUMENT, "`%s` takes a number, so its text must be NULL", key);
    return revised(system, is_kind(&row->info, "name") ? set_choice(system, row, text)
                                                       : set_number(system, row, number));
}
