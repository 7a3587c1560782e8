#include "pool.h"

#include "platform/platform.h"
#include "simd/float_mode.h"

#include <kickdrift.h>
#include <pthread.h>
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
    const long count = usable_cpus();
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
    while (pool->thread_count < workers - 1 && start_thread(&pool->threads[pool->thread_count], serve, pool))
        pool->thread_count++;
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
