#include "io/job/rescaling.h"

#include "io/base/failure.h"
#include "io/bodies/extent.h"
#include "io/bodies/load.h"
#include "io/description/description.h"
#include "io/description/measures.h"
#include "io/job/preflight.h"
#include "io/units/laws.h"

static bool rescale(struct inside *inside, const struct order *order)
{
    const struct forces *own = order->forces;
    struct forces *twins = &inside->rescaled.forces;
    inside->options = &inside->rescaled.options;
    inside->forces = twins;
    *twins = (struct forces){.list = &inside->options->forces,
                             .attached = own->attached,
                             .units = own->units,
                             .scale = order->restart->scale,
                             .folder = own->folder};
    for (int i = 0; i < own->list->count; i++) {
        if (!kdkio_rescale_law(&twins->opened[i], own->laws[i], twins->scale)) return false;
        twins->laws[i] = twins->opened[i];
    }
    const json_t *plain = *order->settled ? *order->settled : order->description;
    return (inside->rescaled.description = kdkio_description_at_scale(plain, twins->scale, own)) &&
           kdkio_description_read(inside->rescaled.description, &inside->rescaled.options);
}

static struct period times(struct period period, double factor)
{
    return (struct period){period.start * factor, period.end * factor, period.direction};
}

static bool load_at_scale(struct inside *inside, const struct order *order, struct schedule *schedule,
                          struct share *share, struct energies *start)
{
    struct restart_info *restart = order->restart;
    *share = (struct share){.ranks = order->ranks};
    *start = (struct energies){.sources = restart->source_energy};
    inside->options = order->options;
    inside->forces = order->forces;
    const double tick = kdkio_scale_of(restart->scale, "T");
    struct period inner = times(schedule->period, 1 / tick);
    if ((is_rescaled(restart->scale) && !rescale(inside, order)) ||
        !kdkio_load_share(share, start, order->input, inside->options, inside->forces, &inner))
        return false;
    restart->source_energy = start->sources;
    const struct period period = times(inner, tick);
    return kdkio_schedule_make(schedule, order->options, restart->track_every, &period) &&
           kdkio_schedule_make(&inside->schedule, inside->options, restart->track_every, &inner);
}

/* Only a run that would be refused is rescaled. If that fails too, the user's own numbers say best why. */
bool kdkio_load_in_range(struct inside *inside, const struct order *order, struct schedule *schedule,
                         struct share *share, struct energies *start)
{
    struct scale *scale = &order->restart->scale;
    char refusal[MESSAGE_SIZE], obstacle[MESSAGE_SIZE];
    const bool is_resumed = order->input->record_size;
    if (load_at_scale(inside, order, schedule, share, start)) return true;
    if (is_resumed || !kdkio_retract_failure(KDK_ERROR_RANGE, refusal) ||
        !kdkio_choose_scale(scale, order->input, order->options, order->forces))
        return false;
    if (is_rescaled(*scale)) {
        kdkio_share_free(share);
        kdkio_energy_free(start);
        if (load_at_scale(inside, order, schedule, share, start)) return true;
    }
    if (kdkio_retract_failure(KDK_ERROR_CONFLICT, obstacle) ||
        kdkio_retract_failure(KDK_ERROR_PLUGIN, obstacle))
        return fail_with(KDK_ERROR_RANGE, "%s. The run cannot be rescaled inside, since %s", refusal,
                         obstacle);
    kdkio_retract_failure(KDK_ERROR_RANGE, obstacle);
    return fail_with(KDK_ERROR_RANGE, "%s", refusal);
}

bool kdkio_check_reach_inside(const struct inside *inside, const kdk_system *system,
                              const struct restart_info *restart)
{
    char gap[MESSAGE_SIZE];
    return kdkio_check_reach(&inside->schedule, system, restart) ||
           (is_rescaled(restart->scale) && kdkio_retract_failure(KDK_ERROR_DATA, gap) &&
            fail("%s, where times are in units of %.17g", gap, kdkio_scale_of(restart->scale, "T")));
}

void kdkio_inside_free(struct inside *inside)
{
    for (int i = 0; i < MAX_FORCES; i++) kdk_force_close(inside->rescaled.forces.opened[i]);
    json_decref(inside->rescaled.description);
}
