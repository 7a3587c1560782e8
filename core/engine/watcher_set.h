/* The watchers that are on. */
#pragma once

#include "core/engine/variant.h"

typedef struct {
    const watcher *at[MAX_WATCHERS];
    size_t count;
    unsigned needs; /* of them all */
} watcher_set;

/* Those of a variant; if `tracks_only`, without those that do more than track. */
watcher_set kdki_watchers_of(const kdk_system *system, const variant *variant, bool tracks_only);
/* Those with ACTS_ON_SOURCES, or the others. */
watcher_set kdki_part_of(const watcher_set *all, bool acts_on_sources);
