#include "cli/ranks/ranks.h"

#include "cli/terminal/report.h"

void ranks_start(int *argc, char ***argv)
{
    (void)argc, (void)argv;
}

int ranks_finish(int status)
{
    report_failure();
    return status;
}

const kdk_ranks *ranks(void)
{
    static const kdk_ranks alone = {.count = 1};
    return &alone;
}
