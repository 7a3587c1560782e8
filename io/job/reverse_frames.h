/* Snapshots on the other side of t0. A copy of the bodies goes that way, and meets them in reverse order. */
#ifndef IO_JOB_REVERSE_FRAMES_H
#define IO_JOB_REVERSE_FRAMES_H

#include "io/job/parts.h"

/* Takes a system to a goal, and leaves a sample of it. */
typedef bool step_to_goal(void *context, kdk_system *system, const struct goal *goal, kdk_system **sample);

/* All ranks call this, with bodies that are at their start. The sink gets the frames in the schedule's order.
 */
bool kdkio_take_reverse_frames(const struct run_parts *parts, step_to_goal *reach, void *reach_context,
                               message_sink *sink, void *sink_context);

#endif
