#include "ensemble_checks.h"

#include "core/law/changes.h"
#include "core/law/graphs.h"
#include "core/state/derivatives.h"
#include "core/state/ends.h"
#include "core/state/events.h"
#include "core/state/forces.h"
#include "core/state/members.h"
#include "core/state/outputs.h"
#include "core/state/radii.h"
#include "core/state/tables.h"
#include "core/steppers/methods.h"

#define REFUSE(...) FAIL(KDK_ERROR_CONFLICT, "`systems` " __VA_ARGS__)

static kdk_status check_forces(const kdk_system *system)
{
    if (!pair_law_of(system)) return REFUSE("needs a force between bodies, such as gravity");
    for (size_t i = 0; i < system->terms.count; i++) {
        const term *own = system->terms.at[i];
        const kdk_plugin *law = &own->force->plugin;
        bool follows = own->tables.center;
        for (size_t k = 0; k < MAX_ARGUMENTS; k++) follows |= own->tables.histories[k] != NULL;
        const char *fault = law->kind == KDK_LAW_KINETIC ? "is a kinetic rule"
                            : law->kind == KDK_LAW_FIELDS && kdki_method_of(system)->traits & SYMMETRIC
                                ? "has a magnetic force, for which it needs adaptive steps or rk4"
                            : law->paths || (law->table_count && law->kind != KDK_LAW_PAIR)
                                ? "reads a table or a file"
                            : follows ? "has a center, or a parameter that follows a table"
                                      : NULL;
        if (fault) return REFUSE("cannot take %s, which %s", law->name, fault);
        TRY(kdki_check_graph(own->force));
    }
    TRY(kdki_check_arguments(system));
    TRY(kdki_check_tables(system));
    return kdki_check_units(&system->terms);
}

/* The rest are quantities of one body, which a joined one is not. */
static const char *tracked_of_one_body(const kdk_system *system)
{
    static const char *const of_a_system[] = {"steps", "hit", "energy", "lyapunov", "megno"};
    for (const body_array *array = system->arrays.at; array < system->arrays.at + system->arrays.count;
         array++) {
        bool serves = !array->output.name || !carried_rows(array);
        for (size_t i = 0; !serves && i < COUNT_OF(of_a_system); i++)
            serves = strcmp(array->output.name, of_a_system[i]) == 0;
        if (!serves) return array->output.name;
    }
    return NULL;
}

static kdk_status check_settings(const kdk_system *system)
{
    const settings *given = &system->settings;
    const bool maps = family_of(kdki_method_of(system)) == WISDOM_HOLMAN, varies = derivatives_of(system);
    bool has_walls = false;
    for (int axis = 0; axis < system->dimension; axis++)
        has_walls |= given->limits.walls[axis].kind != NO_WALL;
    const struct {
        bool holds;
        const char *what;
    } others[] = {
        {given->device, "a GPU"},
        {given->halves, "a tolerance for a fixed step; use adaptive steps"},
        {has_walls, "walls"},
        {given->has_event[SECTION], "a `section`"},
        {given->has_event[STOP_WHEN], "`stop_when`; its stops are `stop_within` and `stop_beyond`"},
        {given->frame_turns, "the turning frame"},
        {given->merges && given->adapts && kdki_find_output(system, "error"),
         "both `estimate_error` and `merge`"},
        {varies && given->merges, "both `derivatives` and `merge`"},
        {varies && maps && kdki_has_stops(system), "both `derivatives` and stops under wisdom-holman"},
        {maps && !is_law(kdki_star_term(system), "gravity"),
         "wisdom-holman about anything but gravity's star"},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i].holds) return REFUSE("cannot be combined with %s", others[i].what);
    const char *tracked = tracked_of_one_body(system);
    return tracked ? REFUSE("can track energy, lyapunov and megno, but not %s", tracked) : KDK_OK;
}

static kdk_status check_members(const kdk_system *system, size_t last)
{
    size_t members[MOST_MEMBERS];
    size_t all[MOST_MEMBERS];
    const int count = kdki_moving_members(system, last, members);
    for (int m = count ? kdki_members_of(system, last, all) : 0; m-- > 0;) {
        if (!is_stopped(system, all[m])) continue;
        if (is_source(system, pair_law_of(system), all[m]))
            return REFUSE("steps a system as one, but body %zu has stopped and body %zu has not; release all "
                          "its members, or take that one out with a %s of 0",
                          all[m], *members, pair_law_of(system)->force->parameters[0].name);
        if (derivatives_of(system))
            return REFUSE(
                "has no derivatives for the system of body %zu, which has stopped while others go on",
                all[m]);
    }
    const double *radii = kdki_radii_of(system);
    for (const size_t *body = members; body < members + count; body++) {
        const body_clock own = clock_of(system, *body), first = clock_of(system, *members);
        const double end = end_of(system, *body), first_end = end_of(system, *members);
        if (own.time != first.time || own.dt != first.dt ||
            (end != first_end && !(isnan(end) && isnan(first_end))))
            return REFUSE(
                "steps a system as one, so its members must share their start, dt and end, and bodies "
                "%zu and %zu do not",
                *members, *body);
        if (radii && !(radii[*body] >= 0 && isfinite(in_lanes(system, radii[*body]))))
            return FAIL(KDK_ERROR_ARGUMENT, "the radius of body %zu must be finite and not negative, not %g",
                        *body, radii[*body]);
    }
    return KDK_OK;
}

kdk_status kdki_check_ensemble(const kdk_system *system)
{
    TRY(check_forces(system));
    TRY(check_settings(system));
    for (size_t body = 0; body < system->count; body++)
        if (is_last_member(system, body)) TRY(check_members(system, body));
    return KDK_OK;
}
