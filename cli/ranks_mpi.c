#include "cli/ranks.h"

#include <limits.h>

#include <mpi.h>

#include "cli/report.h"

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

int ranks_count(void)
{
    return size;
}

int ranks_index(void)
{
    return rank;
}

static bool reduce(void *values, int count, MPI_Datatype type, MPI_Op operation)
{
    if (!agree(exit_status())) return false;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): MPI_IN_PLACE is such a cast */
    MPI_Allreduce(MPI_IN_PLACE, values, count, type, operation, MPI_COMM_WORLD);
    return true;
}

bool ranks_sum(uint64_t *values, int count)
{
    return reduce(values, count, MPI_UINT64_T, MPI_SUM);
}

bool ranks_max(double *values, int count)
{
    return reduce(values, count, MPI_DOUBLE, MPI_MAX);
}

/* A sender offers a size and waits to be told to go on, so rank 0 holds one message at a time, and can turn
 * the rest away once it has failed. A size of 0 ends a rank's messages. */
static bool offer(int bytes)
{
    int wanted;
    MPI_Sendrecv(&bytes, 1, MPI_INT, 0, 0, &wanted, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return wanted;
}

static bool send_message(void *context, const struct buffer *message)
{
    bool *turned_away = context;
    if (message->size > INT_MAX)
        return fail("a block of bodies is too large for MPI; use shorter text columns");
    *turned_away = !offer((int)message->size);
    if (!*turned_away) MPI_Send(message->bytes, (int)message->size, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    return !*turned_away;
}

static void receive_messages(int sender, message_sink *sink, void *context)
{
    struct buffer message = {0};
    for (;;) {
        int bytes;
        MPI_Recv(&bytes, 1, MPI_INT, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        message.size = 0;
        int wanted = bytes && !exit_status() && buffer_extend(&message, (size_t)bytes);
        MPI_Send(&wanted, 1, MPI_INT, sender, 0, MPI_COMM_WORLD);
        if (!wanted) break;
        MPI_Recv(message.bytes, bytes, MPI_BYTE, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        sink(context, &message);
    }
    buffer_free(&message);
}

bool ranks_collect(message_source *source, void *source_context, message_sink *sink, void *sink_context)
{
    if (!agree(exit_status())) return false;
    if (rank == 0) {
        pump_messages(source, source_context, sink, sink_context);
        for (int sender = 1; sender < size; sender++) receive_messages(sender, sink, sink_context);
    } else {
        bool turned_away = false;
        pump_messages(source, source_context, send_message, &turned_away);
        if (!turned_away) offer(0);
    }
    return agree(exit_status());
}
