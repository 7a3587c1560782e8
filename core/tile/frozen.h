/* For a few steps, gathering a tile's moving bodies costs more than stepping its stopped ones along with them
 * and putting those back afterwards. */
#pragma once

#include "core/state/system.h"

typedef struct {
    size_t count, most;
    size_t *bodies;
    uint64_t *items; /* for each carried row, `most` of them */
} frozen_set;

/* False without memory. Free it in any case. */
bool kdki_make_frozen(frozen_set *set, size_t most, size_t rows);
void kdki_free_frozen(frozen_set *set);
/* Notes the stopped ones among these bodies, and their carried items. False, with none, if they are too many.
 */
bool kdki_freeze(frozen_set *set, const kdk_system *system, size_t first, size_t count);
/* Puts their items back, and empties the set. */
void kdki_thaw(frozen_set *set, const kdk_system *system);
