#include "cli/ranks.h"

#include "cli/report.h"

void ranks_start(int *argc, char ***argv)
{
    (void)argc, (void)argv;
}

int ranks_finish(int status)
{
    report_failure();
    return status;
}

int ranks_count(void)
{
    return 1;
}

int ranks_index(void)
{
    return 0;
}

bool ranks_sum(uint64_t *values, int count)
{
    (void)values, (void)count;
    return true;
}

bool ranks_max(double *values, int count)
{
    (void)values, (void)count;
    return true;
}

bool ranks_collect(message_source *source, void *source_context, message_sink *sink, void *sink_context)
{
    return pump_messages(source, source_context, sink, sink_context);
}
