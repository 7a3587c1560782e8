/* The bodies that are on a device, and their way there and back through the staging tile. */
#ifndef KICKDRIFT_EXECUTORS_STAGING_H
#define KICKDRIFT_EXECUTORS_STAGING_H

#include "core/executors/job_kernel.h"

typedef struct {
    job_kernel kernel;
    size_t room, count; /* no room until the first are taken */
    size_t *bodies;
    bool is_large;
} cargo;

/* Makes room for as many bodies as fit, and sends the tables, unless that has been done. */
kdk_status kdki_open_hold(cargo *self);
/* A sample's or a reference's system will want the same memory. */
void kdki_close_large_hold(cargo *self);
/* Appends the tile's bodies. */
kdk_status kdki_stow_tile(cargo *self);
/* Fills the tile with some of them as they are now. `steps` gets the adaptive steps that they had before. */
kdk_status kdki_unstow_tile(cargo *self, size_t first, double *steps);
/* Runs the kernel once, passes its warnings on, and gives the number of adaptive bodies that are not done. */
kdk_status kdki_launch_cargo(cargo *self, size_t *unfinished);

#endif
