#include "io/job/reverse_frames.h"

#include <stdlib.h>

#include "io/base/failure.h"
#include "io/checkpoint/journal.h"

static bool reverse_direction(const struct run_parts *parts, kdk_system *system)
{
    const struct options *options = parts->options;
    if ((options->section && !kdkio_library_ok(kdk_system_set_section(system, NULL))) ||
        (options_give_ends(options) &&
         !kdkio_library_ok(kdk_system_set_end(system, kdkio_schedule_goal(parts->schedule, 0).time,
                                              -parts->schedule->period.direction))))
        return false;
    if (options->adapts) return true;
    double *dt = parts->partition->scratch;
    for (size_t done = 0, count; (count = kdkio_block_rows(done, kdk_system_count(system))); done += count) {
        if (!kdkio_library_ok(kdk_system_get(system, KDK_DT, done, count, dt))) return false;
        for (size_t i = 0; i < count; i++) dt[i] = -dt[i];
        if (!kdkio_library_ok(kdk_system_set(system, KDK_DT, done, count, dt))) return false;
    }
    return true;
}

bool kdkio_take_reverse_frames(const struct run_parts *parts, step_to_goal *reach, void *reach_context,
                               message_sink *sink, void *sink_context)
{
    const size_t frames = parts->schedule->behind;
    kdk_system *system = NULL, *sample = NULL;
    struct journal journal = {0};
    uint64_t *ends = kdkio_allocate(frames + 1, sizeof *ends); /* of each frame in the journal */
    bool done =
        ends &&
        (parts->partition->ranks->index != 0 || kdkio_journal_open_temporary(&journal, SNAPSHOTS, NULL)) &&
        kdkio_library_ok(kdk_system_copy(&system, parts->partition->system)) &&
        reverse_direction(parts, system);
    for (size_t frame = frames; done && frame--;) {
        struct goal goal = kdkio_schedule_goal(parts->schedule, frame);
        done =
            reach(reach_context, system, &goal, &sample) &&
            kdkio_frame_collect(parts->plan, parts->partition, sample, frame, kdkio_journal_append, &journal);
        ends[frame] = journal.summed.size;
    }
    done = done && kdkio_warnings_gather(&parts->restart->warnings, system, parts->partition->ranks);
    for (size_t frame = 0; done && frame < frames; frame++)
        done = kdkio_journal_replay(&journal, ends[frame + 1], ends[frame], sink, sink_context);
    kdk_system_destroy(sample);
    kdk_system_destroy(system);
    kdkio_journal_close(&journal);
    free(ends);
    return done;
}
