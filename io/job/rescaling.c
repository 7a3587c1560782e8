#include "io/job/rescaling.h"

#include "io/base/failure.h"
#include "io/bodies/extent.h"
#include "io/bodies/load.h"
#include "io/description/description.h"
#include "io/description/measures.h"
#include "io/job/preflight.h"
#include "io/units/laws.h"

static bool rescale(struct scaled_run *scaled, const struct job_setup *setup)
{
    const struct forces *own = setup->forces;
    struct forces *converted = &scaled->rescaled.forces;
    scaled->options = &scaled->rescaled.options;
    scaled->forces = converted;
    *converted = (struct forces){.list = &scaled->options->forces,
                                 .attached = own->attached,
                                 .units = own->units,
                                 .scale = setup->restart->scale,
                                 .folder = own->folder};
    for (int i = 0; i < own->list->count; i++) {
        if (!kdkio_rescale_law(&converted->opened[i], own->laws[i], converted->scale)) return false;
        converted->laws[i] = converted->opened[i];
    }
    const json_t *plain = *setup->settled ? *setup->settled : setup->description;
    return (scaled->rescaled.description = kdkio_description_at_scale(plain, converted->scale, own)) &&
           kdkio_description_read(scaled->rescaled.description, &scaled->rescaled.options);
}

static struct period times(struct period period, double factor)
{
    return (struct period){period.start * factor, period.end * factor, period.direction};
}

static bool load_at_scale(struct scaled_run *scaled, const struct job_setup *setup, struct schedule *schedule,
                          struct partition *partition, struct energies *start)
{
    struct restart_info *restart = setup->restart;
    *partition = (struct partition){.ranks = setup->ranks};
    *start = (struct energies){.sources = restart->source_energy};
    scaled->options = setup->options;
    scaled->forces = setup->forces;
    const double tick = kdkio_scale_of(restart->scale, "T");
    struct period inner = times(schedule->period, 1 / tick);
    if ((is_rescaled(restart->scale) && !rescale(scaled, setup)) ||
        !kdkio_load_partition(partition, start, setup->input, scaled->options, scaled->forces, &inner))
        return false;
    restart->source_energy = start->sources;
    const struct period period = times(inner, tick);
    return kdkio_schedule_make(schedule, setup->options, restart->track_every, &period) &&
           kdkio_schedule_make(&scaled->schedule, scaled->options, restart->track_every, &inner);
}

/* Only a run that would be refused is rescaled. If that fails too, the user's own numbers say best why. */
bool kdkio_load_in_range(struct scaled_run *scaled, const struct job_setup *setup, struct schedule *schedule,
                         struct partition *partition, struct energies *start)
{
    struct scale *scale = &setup->restart->scale;
    char refusal[MESSAGE_SIZE], obstacle[MESSAGE_SIZE];
    const bool is_resumed = setup->input->record_size;
    if (load_at_scale(scaled, setup, schedule, partition, start)) return true;
    if (is_resumed || !kdkio_retract_failure(KDK_ERROR_RANGE, refusal) ||
        !kdkio_choose_scale(scale, setup->input, setup->options, setup->forces))
        return false;
    if (is_rescaled(*scale)) {
        kdkio_partition_free(partition);
        kdkio_energy_free(start);
        if (load_at_scale(scaled, setup, schedule, partition, start)) return true;
    }
    if (kdkio_retract_failure(KDK_ERROR_CONFLICT, obstacle) ||
        kdkio_retract_failure(KDK_ERROR_PLUGIN, obstacle))
        return fail_with(KDK_ERROR_RANGE, "%s. The run cannot be rescaled inside, since %s", refusal,
                         obstacle);
    kdkio_retract_failure(KDK_ERROR_RANGE, obstacle);
    return fail_with(KDK_ERROR_RANGE, "%s", refusal);
}

bool kdkio_check_reach_at_scale(const struct scaled_run *scaled, const kdk_system *system,
                                const struct restart_info *restart)
{
    char gap[MESSAGE_SIZE];
    return kdkio_check_reach(&scaled->schedule, system, restart) ||
           (is_rescaled(restart->scale) && kdkio_retract_failure(KDK_ERROR_DATA, gap) &&
            fail("%s, where times are in units of %.17g", gap, kdkio_scale_of(restart->scale, "T")));
}

void kdkio_scaled_run_free(struct scaled_run *scaled)
{
    for (int i = 0; i < MAX_FORCES; i++) kdk_force_close(scaled->rescaled.forces.opened[i]);
    json_decref(scaled->rescaled.description);
}
