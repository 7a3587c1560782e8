/* Loads a run's bodies, at another scale if their own would overflow the float32 that was named. */
#include "io/job/parts.h"

#include "io/units/laws.h"

bool kdkio_load_at_scale(kdk_job *job)
{
    struct forces *forces = &job->forces;
    kdkio_partition_free(&job->partition);
    kdkio_energy_free(&job->start);
    job->partition = (struct partition){&job->ranks, &job->input, &job->options, .forces = forces};
    job->start = (struct energies){.sources = job->restart.source_energy};
    forces->scale = job->restart.scale;
    for (int i = 0; is_rescaled(forces->scale) && i < forces->list->count; i++)
        if (!kdkio_rescale_law(&forces->rescaled[i], forces->laws[i], forces->scale)) return false;
    struct period period = job->schedule.period;
    if (!kdkio_load_partition(&job->partition, &job->start, &period)) return false;
    job->restart.source_energy = job->start.sources;
    return kdkio_schedule_make(&job->schedule, &job->options, job->restart.track_every, &period);
}

/* Only a run that would be refused is rescaled. If that fails too, the user's own numbers say best why. */
bool kdkio_load_in_range(kdk_job *job)
{
    char refusal[MESSAGE_SIZE], obstacle[MESSAGE_SIZE];
    if (kdkio_load_at_scale(job)) return true;
    if (job->resumed || !kdkio_retract_failure(KDK_ERROR_RANGE, refusal) ||
        !kdkio_choose_scale(&job->partition, &job->restart.scale))
        return false;
    if (is_rescaled(job->restart.scale) && kdkio_load_at_scale(job)) return true;
    if (kdkio_retract_failure(KDK_ERROR_CONFLICT, obstacle) ||
        kdkio_retract_failure(KDK_ERROR_PLUGIN, obstacle))
        return fail_with(KDK_ERROR_RANGE, "%s. The run cannot be rescaled inside, since %s", refusal,
                         obstacle);
    kdkio_retract_failure(KDK_ERROR_RANGE, obstacle);
    return fail_with(KDK_ERROR_RANGE, "%s", refusal);
}
