/* What the processes of a job do together. Every rank makes these calls, in the same order. A rank that fails
 * just returns, and the others learn of it from their next such call, so no rank is left waiting. */
#pragma once

#include <kickdrift/io.h>

#include "io/base/buffer.h"

/* Each replaces the values with their sum, or their maximum, over the ranks. */
bool kdkio_ranks_sum(const kdk_ranks *ranks, uint64_t *values, int count);
bool kdkio_ranks_max(const kdk_ranks *ranks, double *values, int count);
/* Of all ranks' values, which are not negative. NaNs are passed over, and are the result if there is no
 * other. */
bool kdkio_ranks_median_and_worst(const kdk_ranks *ranks, const double *values, size_t count, double *median,
                                  double *worst);
/* How many ranks before this one are on its machine. A launcher may deal them out in any order. */
bool kdkio_ranks_place_on_machine(const kdk_ranks *ranks, size_t *place);
/* Whether no rank has failed. */
bool kdkio_ranks_agree(const kdk_ranks *ranks);
/* Hands the messages of all ranks, one at a time and in rank order, to the sink on rank 0. */
bool kdkio_ranks_collect(const kdk_ranks *ranks, message_source *source, void *source_context,
                         message_sink *sink, void *sink_context);
