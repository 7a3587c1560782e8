/* In place of core/base/pool.c: the caller does all the work. */
#include "core/base/pool.h"

#include <kickdrift.h>

int kdk_default_threads(void)
{
    return 1;
}

int kdki_pool_run(pool **slot, int workers, pool_job *job, void *context)
{
    job(context, 0);
    return 1;
}

void kdki_pool_destroy(pool *pool)
{
}
