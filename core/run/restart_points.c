#include "restart_points.h"

#include "core/base/mix.h"
#include "core/law/changes.h"
#include "core/state/bodies.h"
#include "core/state/ends.h"
#include "core/state/forces.h"
#include "core/state/restart_point.h"
#include "core/steppers/controller.h"
#include "core/steppers/methods.h"

_Static_assert(RESTART_STATE - RESTART_CONTROL == CONTROL_ROWS, "a restart point holds the whole control");

static double way_to_go(const kdk_system *system, size_t body, const stretch *goal)
{
    const double now = clocks_of(system)[body].time;
    return can_step(system, body) ? destination_of(system, body, now, goal->target).target : now;
}

time_span kdki_span_of(const kdk_system *system, const stretch *goal)
{
    time_span all = {0, INFINITY, -INFINITY, -INFINITY, 0, SIZE_MAX};
    for (size_t body = 0; body < system->count; body++) {
        const double now = clocks_of(system)[body].time, target = way_to_go(system, body, goal);
        if (target == now) continue;
        const double direction = target > now ? 1 : -1;
        if (all.direction == 0) all.direction = direction;
        if (direction != all.direction) all.contrary_body = body;
        if (now * direction < all.earliest) {
            all.earliest = now * direction;
            all.earliest_body = body;
        }
        all.last_target = fmax(all.last_target, target * direction);
        all.last_end = fmax(all.last_end, end_of(system, body) * direction);
    }
    return all;
}

static uint64_t mix_in(uint64_t hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &(double){canonical(value)}, sizeof bits);
    return mix(hash ^ bits);
}

/* An even whole number, of all that the sources' next steps depend on. */
static double hash_sources(const kdk_system *system, const term *pair)
{
    const body_array *control = kdki_find_array(&system->arrays, kdki_control.name);
    uint64_t hash = mix_in(mix_in(0, kdki_step_tolerance(system)), system->settings.longest_step);
    for (size_t i = 0; i < system->terms.count; i++) hash = mix(hash ^ kdk_system_tables_checksum(system, i));
    hash = mix_in(hash, kdki_method_of(system)->info.evaluations);
    FOR_SOURCES(body, system, pair) {
        hash =
            mix_in(mix_in(hash, clocks_of(system)[body].time), value_at(control->data, body, system->width));
        for (int row = 0; row < state_rows(system); row++)
            hash = mix_in(hash, value_at(row_at(system, row), body, system->width));
        for (size_t i = 0; i < system->terms.count; i++)
            for (size_t k = 0; k < argument_count(system->terms.at[i]); k++)
                hash = mix_in(hash, argument_of(system, system->terms.at[i], k, body));
    }
    return (double)(hash >> 12 << 1);
}

static void set_restart_points(kdk_system *system, const term *pair, double direction)
{
    const body_array *control = kdki_find_array(&system->arrays, kdki_control.name);
    const double *steps = (const double *)kdki_find_array(&system->arrays, kdki_step_counts.name)->data;
    FOR_SOURCES(body, system, pair) {
        kdki_blank_array(window_starts_of(system), body, 1);
        restart_row(system, RESTART_TIME)[body] = clocks_of(system)[body].time;
        restart_row(system, RESTART_DIRECTION)[body] = direction;
        restart_row(system, RESTART_STEPS)[body] = steps[body];
        for (int row = 0; row < CONTROL_ROWS; row++)
            restart_row(system, RESTART_CONTROL + row)[body] =
                value_at(array_row(control, row), body, system->width);
        for (int row = 0; row < state_rows(system); row++)
            restart_row(system, RESTART_STATE + row)[body] =
                value_at(row_at(system, row), body, system->width);
    }
}

static kdk_status check_sources(const kdk_system *system, const term *pair, size_t first)
{
    FOR_SOURCES(body, system, pair)
        if (clocks_of(system)[body].time != clocks_of(system)[first].time ||
            can_step(system, body) != can_step(system, first) ||
            mix_in(0, end_of(system, body)) != mix_in(0, end_of(system, first)))
            return FAIL(
                KDK_ERROR_CONFLICT,
                "the sources of %s are stepped together, so they must share one start, end and status, and "
                "bodies %zu and %zu do not",
                pair->force->plugin.name, first, body);
    return KDK_OK;
}

kdk_status kdki_place_restart_points(kdk_system *system, const stretch *goal)
{
    const term *pair = pair_term(system);
    const size_t first = pair ? next_source(system, pair, 0) : system->count;
    if (first == system->count) return KDK_OK;
    TRY(check_sources(system, pair, first));
    const time_span all = kdki_span_of(system, goal);
    const double now = clocks_of(system)[first].time, hash = hash_sources(system, pair);
    const double last_hash = restart_row(system, RESTART_HASH)[first];
    /* An odd hash: a shorter step has landed the sources off the ephemeris, which only stragglers still
     * need. */
    const bool holds = (last_hash == hash || (last_hash == hash + 1 &&
                                              (all.direction == 0 || all.earliest < now * all.direction))) &&
                       restart_row(system, RESTART_DIRECTION)[first] * all.direction >= 0 &&
                       (all.direction == 0 || restart_row(system, RESTART_DIRECTION)[first] != 0);
    const double start = holds ? restart_row(system, RESTART_TIME)[first] : now;
    if (all.contrary_body != SIZE_MAX)
        return FAIL(KDK_ERROR_CONFLICT,
                    "bodies that feel the same sources must go the same way in time, and body %zu would not",
                    all.contrary_body);
    if (all.direction != 0 && all.earliest < start * all.direction)
        return FAIL(KDK_ERROR_CONFLICT,
                    "body %zu starts at t = %.15g, and the run has no sources until t = %.15g; start them no "
                    "later than any "
                    "body that feels them",
                    all.earliest_body, all.earliest * all.direction, start);
    if (!holds) set_restart_points(system, pair, all.direction);
    FOR_SOURCES(body, system, pair) {
        if (!holds) restart_row(system, RESTART_HASH)[body] = hash;
        if (kdki_body_status(system, body) == KDK_BODY_NONFINITE) kdki_give_up(system, goal, system);
    }
    return KDK_OK;
}

void kdki_update_restart_points(kdk_system *system, const kdk_system *leader, const stretch *goal)
{
    const term *pair = pair_term(system);
    if (!pair) return;
    const double hash = hash_sources(system, pair);
    FOR_SOURCES(body, system, pair) {
        const double now = clocks_of(system)[body].time;
        double *last_hash = &restart_row(system, RESTART_HASH)[body];
        const bool has_moved = *last_hash != hash && *last_hash != hash + 1;
        for (int row = 0; row < RESTART_STATE + state_rows(system); row++) {
            if (row != RESTART_HASH) restart_row(system, row)[body] = restart_row(leader, row)[body];
            copy_item(array_row(window_starts_of(system), row), body,
                      array_row(window_starts_of(leader), row), body, sizeof(double));
        }
        if (has_moved)
            *last_hash =
                hash + (now == end_of(system, body) || (goal->kind == FINISH_AT && now == goal->target));
    }
}

void kdki_give_up(kdk_system *system, const stretch *goal, kdk_system *owner)
{
    for (size_t body = 0; body < system->count; body++)
        if (way_to_go(system, body, goal) != clocks_of(system)[body].time)
            statuses_of(system)[body] = KDK_BODY_UNCONVERGED;
    kdki_warn(&owner->warnings,
              "the sources could not be stepped on, so all bodies are unconverged: two of them "
              "collide, or they have reached the limit of steps");
}
