/* A watcher looks at every step of every body. Its file is compiled for each variant, defines
 * VARIANT(kdki_NAME) and is listed in build.mk; watchers look in the order of that list. */
#ifndef KICKDRIFT_WATCHERS_WATCHER_H
#define KICKDRIFT_WATCHERS_WATCHER_H

#include "core/tile/interval.h"

enum {
    MOVES_BODIES = 1 << 0, /* so that their paths jump or kink */
    STOPS_BODIES = 1 << 1,
    READS_START = 1 << 2, /* of the interval */
    READS_RATES = 1 << 3
};

/* `own` is own_size bytes of the watcher's for each tile, which start as zeros. */
typedef struct {
    unsigned traits;
    size_t own_size;
    /* Optional: arrays that kdk_system_track starts by their outputs' names. The list ends with a NULL name,
     * and those that have no output are started along with any other. */
    const array_spec *tracks;
    /* Optional: refuses a quantity that can never be tracked in this system. */
    kdk_status (*check_track)(const kdk_system *system, const array_spec *quantity);
    /* Optional: the name of its block of settings. A watcher is on if it has settings, or tracks. */
    const char *settings;
    /* Optional: refuses what it cannot be combined with. `company` has the traits of all watchers that are
     * on. */
    kdk_status (*check)(const kdk_system *system, unsigned company);
    /* Takes scratch rows, as a tile_layout does, and finds its arrays. */
    void (*lay_out)(tile *tile, void *own);
    void (*look)(tile *tile, void *own, interval *step);
    /* Optional, for adaptive steps, before anything looks: lowers `fraction` to just past the first place
     * inside the step at which `look` would act. Gives whether it lowered any. */
    bool (*locate)(tile *tile, void *own, interval *step, void *fraction);
} watcher;

#endif
