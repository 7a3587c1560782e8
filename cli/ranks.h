/* The processes that share a run: one in kickdrift, several in kickdrift-mpi.
 *
 * Every rank makes the calls that return bool, in the same order. A rank that fails just returns towards
 * main. The others learn of it from their next such call, which returns false, so no rank is left waiting. */
#ifndef CLI_RANKS_H
#define CLI_RANKS_H

#include <stdbool.h>
#include <stdint.h>

#include "cli/buffer.h"

void ranks_start(int *argc, char ***argv);
/* Has one rank print the failure, if there is one, and gives the exit status of all. */
int ranks_finish(int status);

int ranks_count(void);
/* Rank 0 writes every file. */
int ranks_index(void);

/* Each replaces the values with their sum, or their maximum, over the ranks. */
bool ranks_sum(uint64_t *values, int count);
bool ranks_max(double *values, int count);

/* Hands the messages of all ranks, one at a time and in rank order, to the sink on rank 0. */
bool ranks_collect(message_source *source, void *source_context, message_sink *sink, void *sink_context);

#endif
