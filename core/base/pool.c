#include "pool.h"

#include "simd/float_mode.h"

#include <kickdrift.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

struct pool {
    pid_t process;
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    pool_job *job;
    void *context;
    int unclaimed; /* workers 1 … unclaimed of this job have yet to start */
    int unfinished;
    bool closing;
    int thread_count;
    pthread_t threads[KDK_MAX_THREADS];
};

int kdk_default_threads(void)
{
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                     : sysconf(_SC_NPROCESSORS_ONLN);
    return count > KDK_MAX_THREADS ? KDK_MAX_THREADS : (int)count;
}

static void *serve(void *argument)
{
    USE_DEFAULT_FLOAT_MODE;
    pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (pool->unclaimed == 0) {
            pthread_cond_wait(&pool->posted, &pool->lock);
            continue;
        }
        int worker = pool->unclaimed--;
        pthread_mutex_unlock(&pool->lock);
        pool->job(pool->context, worker);
        pthread_mutex_lock(&pool->lock);
        if (--pool->unfinished == 0) pthread_cond_signal(&pool->finished);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* A forked child has none of its parent's threads, and may have inherited the lock held. */
static bool is_orphaned(const pool *pool)
{
    return pool->process != getpid();
}

static pool *create_pool(void)
{
    pool *created = calloc(1, sizeof *created);
    if (!created) return NULL;
    created->process = getpid();
    pthread_mutex_init(&created->lock, NULL);
    pthread_cond_init(&created->posted, NULL);
    pthread_cond_init(&created->finished, NULL);
    return created;
}

/* The threads start with signals blocked, so that the host's handlers run on the host's own threads. */
static void grow(pool *pool, int thread_count)
{
    sigset_t all, hosts;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &hosts);
    while (pool->thread_count < thread_count &&
           pthread_create(&pool->threads[pool->thread_count], NULL, serve, pool) == 0)
        pool->thread_count++;
    pthread_sigmask(SIG_SETMASK, &hosts, NULL);
}

int kdki_pool_run(pool **slot, int workers, pool_job *job, void *context)
{
    if (workers > 1 && (!*slot || is_orphaned(*slot))) {
        free(*slot);
        *slot = create_pool();
    }
    pool *pool = *slot;
    if (workers <= 1 || !pool) {
        job(context, 0);
        return 1;
    }
    if (pool->thread_count < workers - 1) grow(pool, workers - 1);
    int helpers = pool->thread_count < workers - 1 ? pool->thread_count : workers - 1;

    pthread_mutex_lock(&pool->lock);
    pool->job = job;
    pool->context = context;
    pool->unclaimed = pool->unfinished = helpers;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);

    job(context, 0);

    pthread_mutex_lock(&pool->lock);
    while (pool->unfinished > 0) pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return helpers + 1;
}

void kdki_pool_destroy(pool *pool)
{
    if (pool && !is_orphaned(pool)) {
        pthread_mutex_lock(&pool->lock);
        pool->closing = true;
        pthread_cond_broadcast(&pool->posted);
        pthread_mutex_unlock(&pool->lock);
        for (int i = 0; i < pool->thread_count; i++) pthread_join(pool->threads[i], NULL);
        pthread_cond_destroy(&pool->posted);
        pthread_cond_destroy(&pool->finished);
        pthread_mutex_destroy(&pool->lock);
    }
    free(pool);
}
