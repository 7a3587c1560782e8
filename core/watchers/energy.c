/* The drift of each body's energy. */
#include "core/state/box.h"
#include "core/watchers/drift.h"
#include "core/watchers/watcher.h"

static const array_spec tracks[DRIFT_ARRAYS + 1] = {
    [DRIFT] = {"energy_drift",
               LANE_WIDTH,
               SAVED | SAVED_BY_1_0 | CARRIED,
               -1,
               30,
               {"energy", KDK_OUTPUT_LANE, "1"},
               .show = show_drift},
    [START] = {.name = "energy_start", .traits = SAVED | SAVED_BY_1_0 | CARRIED, .rank = 31},
};

static kdk_status check(const kdk_system *system, unsigned needs)
{
    (void)needs;
    if (kdk_system_conserves_energy(system)) return KDK_OK;
    if (kdk_system_is_first_order(system))
        return FAIL(KDK_ERROR_CONFLICT, "tracking needs velocities, and a first-order system has none");
    if (kdki_walls_take_energy(system))
        return FAIL(KDK_ERROR_CONFLICT, "energy cannot be tracked: walls with a restitution take some");
    const kdk_force *force = kdki_force_without_potential(&system->terms);
    if (force)
        return FAIL(KDK_ERROR_CONFLICT, "energy cannot be tracked: %s has no potential", force->plugin.name);
    force = kdki_force_with(&system->terms, KDK_READS_VELOCITY);
    if (!force) force = kdki_force_in_time(&system->terms);
    if (!force) force = kdki_term_of_kind(&system->terms, KDK_LAW_PAIR)->force;
    return FAIL(KDK_ERROR_CONFLICT, "energy cannot be tracked: %s does not conserve a body's energy",
                force->plugin.name);
}

static void lay_out(tile *tile, void *own)
{
    lay_out_drift(own, tile, tracks);
}

static void look(tile *tile, void *own, interval *step)
{
    find_energy(own, tile);
    FOR_LANES(i, tile->count) keep_drift(own, tile, step, i, kdk_load(tile->energy, i), ~(kdk_mask){0});
}

const watcher VARIANT(kdki_energy) = {
    .needs = READS_START,
    .own_size = sizeof(drift),
    .tracks = tracks,
    .check = check,
    .lay_out = lay_out,
    .look = look,
};
