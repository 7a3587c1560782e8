/* Stops a body at the first that it meets of two radii, the user's event, absorbing walls and the sources'
 * surfaces. */
#include "core/events/event.h"
#include "core/law/joined_force.h"
#include "core/state/box.h"
#include "core/state/events.h"
#include "core/state/radii.h"
#include "core/watchers/watcher.h"

static kdk_status check(const kdk_system *system, unsigned needs)
{
    (void)needs;
    const kdk_status status = kdki_check_event(system, STOP_WHEN);
    return status || !kdki_radii_of(system) || members_in(system) ? status : kdki_check_radii(system);
}

static void warn_of_source(void *what, const event_point *point)
{
    if (!kdk_any(point->where)) return;
    kdki_warn(
        &point->tile->system->warnings,
        "a source of %s passed %s and went on: sources are exempt from stops, which act on massless bodies "
        "only",
        point->tile->laws->sources.term->force->plugin.name, (const char *)what);
}

static void add_stop(const tile *tile, event_search *search, bound_event stop, kdk_body_status status,
                     const char *what)
{
    stop.action = tile->holds_sources ? RECORD : STOP;
    stop.status = status;
    stop.record = warn_of_source;
    stop.context = (void *)what;
    add_event(search, stop);
}

/* A star may well start inside a radius, so a source has to enter one. */
static bound_event sphere(const tile *tile, double radius, double direction)
{
    return (bound_event){.zero = {.kind = RADIUS_EVENT, .direction = direction, .value = radius},
                         .is_boundary = direction > 0 || !tile->holds_sources,
                         .follows_run = true};
}

/* A member that passes the outer radius, and two that come within the inner one, or touch. */
static void add_member_stops(const tile *tile, event_search *search)
{
    const settings *given = &tile->system->settings;
    for (int member = 0; member < members_in(tile->system); member++)
        for (int k = 0; k <= 2 * member; k++) {
            const int other = k / 2;
            const bool leaves = other == member, touches = k % 2;
            if (leaves ? given->stop_beyond == 0 : touches ? !given->radii : given->stop_within == 0)
                continue;
            bound_event stop = sphere(tile, leaves ? given->stop_beyond : 1, leaves ? 1 : -1);
            stop.axes = member_axes(tile->system);
            stop.member = member;
            stop.other = leaves ? -1 : other;
            stop.unit = leaves ? 0 : touches ? -1 : given->stop_within;
            stop.source = (size_t)(touches * MEMBERS_TOUCH + other * MOST_MEMBERS + member);
            stop.hit = kdki_carried(tile, kdki_hits.name);
            stop.action = STOP;
            stop.status = KDK_BODY_STOPPED;
            add_event(search, stop);
        }
}

static void add_events(tile *tile, void *own, event_search *search)
{
    (void)own;
    if (members_in(tile->system)) {
        add_member_stops(tile, search);
        return;
    }
    const kdk_system *system = tile->system;
    const settings *given = &system->settings;
    if (given->stop_beyond > 0)
        add_stop(tile, search, sphere(tile, given->stop_beyond, 1), KDK_BODY_ESCAPED, "a stopping radius");
    if (given->stop_within > 0)
        add_stop(tile, search, sphere(tile, given->stop_within, -1), KDK_BODY_COLLIDED, "a stopping radius");
    if (given->has_event[STOP_WHEN])
        add_stop(tile, search, users_event(system, STOP_WHEN), KDK_BODY_STOPPED,
                 "the event that stops bodies");

    const box limits = system->settings.limits;
    for (int side = 0; side < 2 * system->dimension; side++)
        if (limits.walls[side / 2].kind == WALL_ABSORB && isfinite(wall_event(&limits, side).zero.value))
            add_stop(tile, search, wall_event(&limits, side), KDK_BODY_ESCAPED, "an absorbing wall");

    const double *radii = kdki_radii_of(system);
    for (size_t source = 0; radii && source < tile->laws->sources.count; source++) {
        bound_event surface = sphere(tile, radii[tile->laws->sources.bodies[source]], -1);
        surface.about_source = true;
        surface.source = source;
        surface.hit = kdki_carried(tile, kdki_hits.name);
        if (surface.zero.value > 0)
            add_stop(tile, search, surface, KDK_BODY_COLLIDED, "the radius of another");
    }
}

const watcher VARIANT(kdki_stops) = {
    .needs = STOPS_BODIES | HAS_EVENTS,
    .is_wanted = kdki_has_stops,
    .check = check,
    .add_events = add_events,
};
