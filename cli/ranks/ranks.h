/* The processes that share a run: one in kickdrift, several in kickdrift-mpi.
 * A rank that fails just returns towards main, and the others learn of it when they next meet. */
#pragma once

#include <kickdrift/io.h>

void ranks_start(int *argc, char ***argv);
/* Has one rank print the failure, if there is one, and gives the exit status of all. */
int ranks_finish(int status);
const kdk_ranks *ranks(void);
