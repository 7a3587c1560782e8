/* The watchers that are on. */
#ifndef KICKDRIFT_ENGINE_WATCHER_SET_H
#define KICKDRIFT_ENGINE_WATCHER_SET_H

#include "core/engine/variant.h"

typedef struct {
    const watcher *at[MAX_WATCHERS];
    size_t count;
    unsigned traits; /* of them all */
} watcher_set;

watcher_set kdki_watchers_of(const kdk_system *system);

#endif
