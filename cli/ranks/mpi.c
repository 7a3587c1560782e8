#include "cli/ranks/ranks.h"

#include <mpi.h>

#include "cli/terminal/report.h"

static int rank, size;

/* The first rank known to have failed, and its exit status. Laid out as MPI_2INT. */
static struct verdict {
    int rank, status;
} failed;

void ranks_start(int *argc, char ***argv)
{
    int provided;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
}

/* Whether no rank has failed. Once one has, all know it, and none calls MPI again but to finish. */
static bool agree(int status)
{
    if (failed.status) return false;
    struct verdict own = {status ? rank : size, status};
    MPI_Allreduce(&own, &failed, 1, MPI_2INT, MPI_MINLOC, MPI_COMM_WORLD);
    return !failed.status;
}

int ranks_finish(int status)
{
    if (!agree(status) && failed.rank == rank) report_failure();
    MPI_Finalize();
    return failed.status;
}

static int reduce(void *values, int count, MPI_Datatype type, MPI_Op operation)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): MPI_IN_PLACE is such a cast */
    return !agree(0) || MPI_Allreduce(MPI_IN_PLACE, values, count, type, operation, MPI_COMM_WORLD);
}

static int sum(void *context, uint64_t *values, int count)
{
    (void)context;
    return reduce(values, count, MPI_UINT64_T, MPI_SUM);
}

static int max(void *context, double *values, int count)
{
    (void)context;
    return reduce(values, count, MPI_DOUBLE, MPI_MAX);
}

static int send_bytes(void *context, int to, const void *bytes, size_t count)
{
    (void)context;
    return MPI_Send(bytes, (int)count, MPI_BYTE, to, 0, MPI_COMM_WORLD);
}

static int receive_bytes(void *context, int from, void *bytes, size_t count)
{
    (void)context;
    return MPI_Recv(bytes, (int)count, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

const kdk_ranks *ranks(void)
{
    static kdk_ranks world;
    world = (kdk_ranks){size, rank, NULL, sum, max, send_bytes, receive_bytes};
    return &world;
}
