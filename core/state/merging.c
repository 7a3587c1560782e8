#include "merging.h"

#include "core/base/cube_root.h"
#include "core/state/bodies.h"
#include "core/state/columns.h"
#include "core/state/forces.h"
#include "core/state/radii.h"

static double without_sign(const kdk_system *system, size_t body, double stored)
{
    (void)system, (void)body;
    return stored + 0;
}

static const array_spec merged_gm = {.name = "merged_gm",
                                     .item_size = sizeof(double),
                                     .traits = IS_COLUMN | DEFINES_MOTION | SAVED,
                                     .rank = 53,
                                     .output = {"gm", KDK_OUTPUT_LANE, "L^3/T^2"},
                                     .show = without_sign};
static const array_spec merged_radius = {.name = "merged_radius",
                                         .item_size = sizeof(double),
                                         .traits = IS_COLUMN | DEFINES_MOTION | SAVED,
                                         .rank = 54,
                                         .output = {"radius", KDK_OUTPUT_LANE, "L"}};

kdk_status kdki_turn_on_merging(kdk_system *system)
{
    const bool merged = system->settings.merges;
    system->settings.merges = true;
    const kdk_status status = kdki_use_merging(system);
    if (status) system->settings.merges = merged;
    return revised(system, status);
}

kdk_status kdki_use_merging(kdk_system *system)
{
    if (!system->settings.merges) return KDK_OK;
    const term *pair = pair_law_of(system);
    if (!pair || strcmp(pair->force->parameters[0].name, "gm") != 0)
        return FAIL(KDK_ERROR_CONFLICT, "`merge` needs a force between bodies with a gm, such as gravity");
    if (!system->settings.radii) TRY(kdk_system_stop_within_sources(system, "radius"));
    TRY(kdki_need_strengths(system));
    if (pair->columns[0] == system->settings.radii)
        return FAIL(KDK_ERROR_CONFLICT, "`merge` needs one column for gm and another for the radii");
    kdki_respecify_column(system, pair->columns[0], &merged_gm);
    kdki_respecify_column(system, (int)system->settings.radii, &merged_radius);
    return KDK_OK;
}

size_t kdki_merge_bodies(kdk_system *system, size_t first, size_t second, double t)
{
    double *gm = (double *)column_at(system, pair_law_of(system)->columns[0]);
    double *radii = (double *)kdki_radii_of(system);
    const bool first_stays = gm[first] != gm[second] ? gm[first] > gm[second] : first < second;
    const size_t kept = first_stays ? first : second, lost = first_stays ? second : first;
    const double share = gm[lost] / (gm[kept] + gm[lost]);
    for (state_part part = PART_X; part <= PART_V; part++)
        for (int axis = 0; axis < system->dimension; axis++) {
            const double own = kdki_state_value(system, part, axis, kept);
            kdki_set_state_value(system, part, axis, kept,
                                 own + share * (kdki_state_value(system, part, axis, lost) - own));
        }
    kdki_reset_arrays(&system->arrays, RESET_BY_MOVE, kept, 1);
    const double large = fmax(radii[kept], radii[lost]), ratio = fmin(radii[kept], radii[lost]) / large;
    if (large > 0) radii[kept] = large * cube_root(1 + ratio * ratio * ratio);
    gm[kept] += gm[lost];
    gm[lost] = FORMER_SOURCE;
    kdki_collide(system, lost, kept, t);
    return kept;
}
