/* A frame of all bodies as messages, a block of rows each: the form that goes between ranks and to the spool.
 */
#ifndef CLI_FRAME_H
#define CLI_FRAME_H

#include "cli/job.h"

/* Chooses the columns of job->frame. */
bool frame_plan(struct job *job);
/* The field that a number column of the frame holds. */
kdk_field frame_field(const struct job *job, int column);
/* All ranks call this, and the sink gets the whole frame on rank 0. system is the job's, or a sample of it.
 */
bool frame_collect(struct job *job, kdk_system *system, size_t frame, message_sink *sink, void *context);
bool frame_decode(const struct job *job, const struct buffer *message, struct rows *rows);

#endif
