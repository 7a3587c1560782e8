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

static void add_stop(event_search *search, bound_event stop, kdk_body_status status)
{
    stop.action = STOP;
    stop.status = status;
    add_event(search, stop);
}

/* A star may well start inside a radius, so a source has to enter one. */
static bound_event sphere(const tile *tile, double radius, double direction)
{
    return (bound_event){.zero = {.kind = RADIUS_EVENT, .direction = direction, .value = radius},
                         .is_boundary = direction > 0 || !tile->holds_sources,
                         .follows_run = true};
}

static void add_member_stop(const tile *tile, event_search *search, member_stop cause)
{
    const settings *given = &tile->system->settings;
    const bool leaves = cause.kind == MEMBER_LEAVES;
    bound_event stop = leaves ? sphere(tile, given->stop_beyond, 1) : sphere(tile, 1, -1);
    stop.axes = member_axes(tile->system);
    stop.member = cause.member;
    stop.other = leaves ? -1 : cause.other;
    stop.unit = cause.kind == MEMBERS_MEET ? given->stop_within : 0;
    stop.is_in_radii = cause.kind == MEMBERS_TOUCH;
    stop.source = (size_t)number_of_stop(cause);
    stop.hit = kdki_carried(tile, kdki_hits.name);
    add_stop(search, stop, KDK_BODY_STOPPED);
}

static void add_member_stops(const tile *tile, event_search *search)
{
    const settings *given = &tile->system->settings;
    for (int m = 0; m < members_in(tile->system); m++) {
        if (given->stop_beyond > 0) add_member_stop(tile, search, (member_stop){MEMBER_LEAVES, m, m});
        for (int other = 0; other < m; other++) {
            if (given->stop_within > 0) add_member_stop(tile, search, (member_stop){MEMBERS_MEET, m, other});
            if (given->radii) add_member_stop(tile, search, (member_stop){MEMBERS_TOUCH, m, other});
        }
    }
}

/* A radius about the origin stands for a source with most of the mass, which may wander out of it and back;
 * or for the centre of another potential. Stopped sources count, and none may grow, so a run never changes
 * its mind. */
static bound_event inner_sphere(const tile *tile, double radius)
{
    const kdk_system *system = tile->system;
    const term *pair = tile->laws->sources.term;
    bound_event inner = sphere(tile, radius, -1);
    if (!tile->holds_sources || system->settings.merges) return inner;
    for (size_t i = 0; i < system->terms.count; i++) {
        const kdk_force *other = system->terms.at[i]->force;
        if (system->terms.at[i] != pair && other->present[0]->potential &&
            !(other->plugin.flags & KDK_ABOUT_SOURCE))
            return inner;
    }
    double total = 0;
    for (size_t body = 0; body < system->count; body++) total += argument_of(system, pair, 0, body);
    for (size_t body = 0; total > 0 && body < system->count; body++)
        if (2 * argument_of(system, pair, 0, body) > total) inner.spared = body + 1;
    return inner;
}

/* The sources meet each other's in core/tile/touches.c. */
static void add_surfaces(tile *tile, event_search *search)
{
    const source_set *sources = &tile->laws->sources;
    const double *radii = kdki_radii_of(tile->system);
    for (size_t source = 0, body = 0, former = 0; source < sources->count; source++, body++) {
        for (; body < sources->bodies[source]; body++)
            former += kdki_has_number(tile->system, sources->term, body);
        bound_event surface = sphere(tile, radii[body], -1);
        surface.about_source = true;
        surface.source = source;
        surface.former_sources = former;
        surface.hit = kdki_carried(tile, kdki_hits.name);
        if (surface.zero.value > 0) add_stop(search, surface, KDK_BODY_COLLIDED);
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
    if (given->stop_beyond > 0) add_stop(search, sphere(tile, given->stop_beyond, 1), KDK_BODY_ESCAPED);
    if (given->stop_within > 0) add_stop(search, inner_sphere(tile, given->stop_within), KDK_BODY_COLLIDED);
    if (given->has_event[STOP_WHEN]) add_stop(search, users_event(system, STOP_WHEN), KDK_BODY_STOPPED);

    const box limits = system->settings.limits;
    for (int side = 0; side < 2 * system->dimension; side++)
        if (limits.walls[side / 2].kind == WALL_ABSORB && isfinite(wall_event(&limits, side).zero.value))
            add_stop(search, wall_event(&limits, side), KDK_BODY_ESCAPED);
    if (kdki_radii_of(system) && !tile->holds_sources && has_other_tiles(tile->laws, system))
        add_surfaces(tile, search);
}

const watcher VARIANT(kdki_stops) = {
    .needs = STOPS_BODIES | HAS_EVENTS | ACTS_ON_SOURCES,
    .is_wanted = kdki_has_stops,
    .check = check,
    .add_events = add_events,
};
