/* The softened inverse-square pull of many sources, summed over a tree. Its bits depend on the bodies, in
 * their order, and on the settings: not on the lanes, the threads or the ranks. */
#pragma once

#include "core/base/pool.h"

#include <kickdrift/private.h>
#include <stdbool.h>

enum { MOST_BODIES_IN_TREE = 1 << 30 };

/* Rows have a lane value for each body. A body whose gm is 0 only feels the others. */
typedef struct {
    size_t count;
    int axes;
    void *const *x;
    const void *gm;
    double softening, accuracy;
    bool wants_potential; /* in out[0], in place of the accelerations */
    bool adds;
    void *const *out;

    void *memory; /* zeroed at first, and then left alone: it holds the last sum, which may serve again */
    pool **pool;
    int threads;
    const kdk_sharing *ranks; /* that make the same call, or NULL */
} tree_sum;

typedef struct {
    /* Most of them are never touched. */
    size_t (*bytes)(size_t count, int threads);
    /* Gives the threads that it used. */
    int (*sum)(const tree_sum *request);
} tree_kernels;
