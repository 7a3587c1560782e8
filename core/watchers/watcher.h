/* A watcher looks at every step of every body. Its file is compiled for each variant, defines
 * VARIANT(kdki_NAME) and is listed in build.mk; watchers look in the order of that list. */
#ifndef KICKDRIFT_WATCHERS_WATCHER_H
#define KICKDRIFT_WATCHERS_WATCHER_H

#include "core/tile/interval.h"

enum {
    MOVES_BODIES = 1 << 0, /* so that their paths jump or kink */
    STOPS_BODIES = 1 << 1,
    CUTS_STEPS = 1 << 2,  /* fixed ones too */
    READS_START = 1 << 3, /* of the interval */
    READS_RATES = 1 << 4,
    READS_TIME = 1 << 5,
    RETAKES_STEPS = 1 << 6, /* with a finder, for which any sources have to keep a record */
    FINDS_EVENTS = READS_START | READS_RATES | READS_TIME | RETAKES_STEPS
};

/* `own` is own_size bytes of the watcher's for each tile, which start as zeros. */
typedef struct {
    const char *name; /* of what users asked for, in a refusal */
    unsigned traits;
    size_t own_size;
    /* Optional: arrays that kdk_system_track starts by their outputs' names. The list ends with a NULL name,
     * and those that have no output are started along with any other. */
    const array_spec *tracks;
    /* Optional: refuses a quantity that can never be tracked in this system. */
    kdk_status (*check_track)(const kdk_system *system, const array_spec *quantity);
    /* Optional: takes what follows a colon in the quantity's name, which is NULL if there is none. */
    kdk_status (*take_argument)(kdk_system *system, const char *argument);
    /* Optional: whether the settings ask for it. A watcher is on if they do, or if it tracks. */
    bool (*is_wanted)(const kdk_system *system);
    /* Optional: refuses what it cannot be combined with. `company` has the traits of all watchers that are
     * on. */
    kdk_status (*check)(const kdk_system *system, unsigned company);
    /* Takes scratch rows, as a tile_layout does, and finds its arrays. */
    void (*lay_out)(tile *tile, void *own);
    /* Optional: reserves any other memory, or gives false; and frees it, even after that or without it. */
    bool (*equip)(tile *tile, void *own, size_t capacity);
    void (*release)(void *own);
    void (*look)(tile *tile, void *own, interval *step);
    /* Optional, before anything looks: lowers `fraction` to just past the first place inside the step at
     * which `look` would act, and gives whether it lowered any. A fixed step has no interpolant to end on, so
     * one that CUTS_STEPS also puts the body there. */
    bool (*locate)(tile *tile, void *own, interval *step, void *fraction);
    /* Optional: does what it has put off, before the tile is left. */
    void (*flush)(tile *tile, void *own);
} watcher;

#endif
