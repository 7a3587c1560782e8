/* What differs between operating systems. All else is written for POSIX, and windows/ stands in for the parts
 * of that which Windows lacks. The build's share is in m4/platform.m4. */
#pragma once

/* LIBRARY_STEM is how the name of the shared libkickdrift begins. */
#if defined(_WIN32)
#define LIBRARY_STEM "libkickdrift-"
#define PLUGIN_SUFFIX ".dll"
#define PATH_MARKS "/\\"
#define PATH_LIST_MARK ";"
#else
#define LIBRARY_STEM "libkickdrift."
#define PLUGIN_SUFFIX ".so"
#define PATH_MARKS "/"
#define PATH_LIST_MARK ":"
#endif

#ifndef __wasm__ /* which has a port of its own */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Those that this process may run on. */
static inline long usable_cpus(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

/* NULL in a program that has more rights than its caller. */
static inline const char *trusted_variable(const char *name)
{
#if defined(__linux__)
    return secure_getenv(name);
#elif defined(_WIN32)
    return getenv(name);
#else
    return issetugid() ? NULL : getenv(name);
#endif
}

/* It has signals blocked, so that the host's handlers run on the host's own threads. musl and macOS would
 * give it little stack. */
static inline bool start_thread(pthread_t *thread, void *(*work)(void *), void *context)
{
    enum { LEAST_STACK = 2 << 20 };
    pthread_attr_t kind;
    size_t stack;
    if (pthread_attr_init(&kind) != 0) return false;
    if (pthread_attr_getstacksize(&kind, &stack) == 0 && stack < LEAST_STACK)
        pthread_attr_setstacksize(&kind, LEAST_STACK);
#ifdef _WIN32
    const bool started = pthread_create(thread, &kind, work, context) == 0;
#else
    sigset_t all, hosts;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &hosts);
    const bool started = pthread_create(thread, &kind, work, context) == 0;
    pthread_sigmask(SIG_SETMASK, &hosts, NULL);
#endif
    pthread_attr_destroy(&kind);
    return started;
}

/* The rest is for libkickdrift-io, which Windows does not have. */
#ifndef _WIN32
/* fcntl's command for a lock that belongs to the open file, or else to the whole process. */
#ifdef F_OFD_SETLK
#define TRY_LOCK F_OFD_SETLK
#else
#define TRY_LOCK F_SETLK
#endif

/* A stream that reads through these functions. */
#ifdef __linux__
typedef size_t read_size;
typedef ssize_t read_count;
#define open_reader(context, reader, closer)                                                                 \
    fopencookie(context, "r", (cookie_io_functions_t){.read = (reader), .close = (closer)})
#else
typedef int read_size, read_count;
#define open_reader(context, reader, closer) funopen(context, reader, NULL, NULL, closer)
#endif
#endif
#endif
