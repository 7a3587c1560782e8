/* How a system is to be stepped. */
#pragma once

#include "core/law/force.h"

enum { MAX_SETTING_BLOCKS = 32 }; /* more than there are steppers and watchers */

/* The settings of one stepper or watcher, which alone knows what they mean. They hold no pointers. */
typedef struct {
    const char *owner;
    size_t size;
    void *data;
    kdk_force *law; /* that they are about, or NULL */
} setting_block;

typedef struct {
    const struct method *method; /* NULL is the first of the list */
    const backend *backend;
    struct gpu_device *device; /* that steps the bodies, or NULL; all else is left to the backend */
    int threads;
    double tolerance; /* 0 if none was given */
    int halvings;
    bool halves, adapts; /* what the tolerance does, with this method */
    double end;          /* NaN unless the bodies share one */
    int direction;       /* in which they go to it, or 0 for each its own */
    /* From here to the blocks, these are set by rows of core/settings/table.c, and compared as bytes. */
    double longest_step, most_steps; /* 0 for the default */
    double stop_beyond, stop_within; /* 0 for none */
    double restitution;
    int64_t frame_turns;
    setting_block blocks[MAX_SETTING_BLOCKS];
} settings;

/* Those of a new system. */
settings kdki_default_settings(void);

/* An owner's block, or NULL if it has kept none. */
const void *kdki_settings_of(const settings *all, const char *owner);
kdk_status kdki_keep_settings(settings *all, const char *owner, const void *data, size_t size);
/* The same two with a law, of which the block keeps a copy. */
const kdk_force *kdki_law_of(const settings *all, const char *owner);
kdk_status kdki_keep_law(settings *all, const char *owner, const void *data, size_t size,
                         const kdk_force *law);
void kdki_drop_settings(settings *all, const char *owner);
/* `to` must have no blocks yet. */
kdk_status kdki_copy_settings(settings *to, const settings *from);
/* Whether they give the same bits, as they do on any backend and threads. */
bool kdki_same_settings(const settings *a, const settings *b);
void kdki_free_settings(settings *all);
