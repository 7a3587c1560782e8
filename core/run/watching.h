/* The watchers that are on. */
#ifndef KICKDRIFT_RUN_WATCHING_H
#define KICKDRIFT_RUN_WATCHING_H

#include "core/run/variant.h"

typedef struct {
    const watcher *at[MAX_WATCHERS];
    size_t count;
    unsigned traits; /* of them all */
} watcher_set;

watcher_set kdki_watchers_of(const kdk_system *system);

#endif
