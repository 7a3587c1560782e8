/* The bodies that are on a device, and their way there and back through the tile of the kernel's worker. */
#pragma once

#include "core/engine/schedule.h"
#include "core/executors/job_kernel.h"

typedef struct {
    job_kernel kernel;
    size_t room, count; /* for bodies; no room until it is opened */
    size_t crossing_room;
    size_t *bodies;
    bool is_large;
} staging;

/* Makes room for as many bodies as fit, and sends the tables, unless that has been done. */
kdk_status kdki_open_staging(staging *self);
/* The system of a sample or of a reference run will want the same memory. */
void kdki_close_large_staging(staging *self);
void kdki_free_staging(staging *self);

/* Takes bodies from the queue while there is room; and hands all back. */
kdk_status kdki_upload(staging *self, work_queue *queue);
kdk_status kdki_download(staging *self, const work_queue *queue);
/* Runs the kernel for so many steps or attempts at them, and passes its warnings and crossings on.
 * `unfinished` gets the number of bodies that need more attempts. */
kdk_status kdki_launch_staged(staging *self, double most, size_t *unfinished);
