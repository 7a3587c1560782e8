/* A module has one thread. */
#pragma once

#define pthread_mutex_t int
#define PTHREAD_MUTEX_INITIALIZER 0
#define pthread_mutex_lock(mutex) ((void)(mutex))
#define pthread_mutex_unlock(mutex) ((void)(mutex))

#define pthread_once_t int
#define PTHREAD_ONCE_INIT 0
#define pthread_once(done, run) (*(done) ? (void)0 : (*(done) = 1, run()))
