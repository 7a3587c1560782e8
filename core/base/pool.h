#pragma once

typedef struct pool pool;

/* Workers are numbered from 0, the caller. They divide the work among themselves. */
typedef void pool_job(void *context, int worker);

/* Runs the job on up to `workers` threads, making the pool and its threads as they are needed, and returns
 * how many ran. That is fewer if the system refuses a thread, which costs time and changes no result. */
int kdki_pool_run(pool **slot, int workers, pool_job *job, void *context);
void kdki_pool_destroy(pool *pool);
