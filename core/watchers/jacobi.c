/* The drift of Jacobi's integral E − Ω·Lz, which holds where all that turns does so at one speed Ω. */
#include "core/tile/changing.h"
#include "core/tile/interval_lanes.h"
#include "core/watchers/drift.h"
#include "core/watchers/watcher.h"

static const array_spec tracks[DRIFT_ARRAYS + 1] = {
    [DRIFT] = {"jacobi_drift",
               LANE_WIDTH,
               SAVED | CARRIED,
               -1,
               32,
               {"jacobi", KDK_OUTPUT_LANE, "1"},
               .show = show_drift},
    [START] = {.name = "jacobi_start", .traits = SAVED | CARRIED, .rank = 33},
};

static kdk_status check(const kdk_system *system, unsigned needs)
{
    (void)needs;
    const term_list *terms = &system->terms;
    kdk_status status = kdki_check_turning(terms, "jacobi");
    if (status) return status;
    const kdk_force *force = kdki_force_without_potential(terms);
    if (force)
        return FAIL(KDK_ERROR_CONFLICT, "jacobi cannot be tracked: %s has no potential", force->plugin.name);
    const term *other = kdki_term_of_kind(terms, KDK_LAW_PAIR);
    if (!other) other = kdki_term_of_kind(terms, KDK_LAW_FIELDS);
    force = other ? other->force : kdki_force_with(terms, KDK_READS_VELOCITY);
    if (!force) force = kdki_turning_of(terms).changing;
    if (!force) return KDK_OK;
    return FAIL(KDK_ERROR_CONFLICT, "jacobi cannot be tracked: %s is no fixed potential in the turning frame",
                force->plugin.name);
}

static void lay_out(tile *tile, void *own)
{
    lay_out_drift(own, tile, tracks);
}

static void look(tile *tile, void *own, interval *step)
{
    FOR_LANES(i, tile->time.per_body ? tile->count : 0)
        store_wide((double *)tile->time.values, i, kdk_operand_wide(step->to, i, true));
    find_energy(own, tile);
    const kdk_operand speed = kdki_pattern_speed(tile);
    FOR_LANES(i, tile->count) {
        const kdk_real spin = kdk_load(tile->x[0], i) * kdk_load(tile->v[1], i) -
                              kdk_load(tile->x[1], i) * kdk_load(tile->v[0], i);
        keep_drift(own, tile, step, i,
                   kdk_load(tile->energy, i) - kdk_narrow(kdk_operand_wide(speed, i, true)) * spin,
                   has_whole_step(step, i));
    }
}

const watcher VARIANT(kdki_jacobi) = {
    .needs = READS_START | READS_TIME,
    .own_size = sizeof(drift),
    .tracks = tracks,
    .check = check,
    .lay_out = lay_out,
    .look = look,
};
