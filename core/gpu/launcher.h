/* One kernel on a device, with its buffers. Every call waits until its work is done. */
#pragma once

#include "core/gpu/programs.h"

/* In the order of a kernel's arguments. */
typedef enum { LANE_ROWS, WIDE_ROWS, SHARED_VALUES, TABLES, REPORTS, APPENDED, BUFFERS } buffer_name;

typedef struct launcher launcher;

/* Destroy it even after a failure. */
kdk_status kdki_launcher_create(launcher **made, gpu_device *device, const char *text);
void kdki_launcher_destroy(launcher *self);
built_program *kdki_program_of(const launcher *self);
/* Replaces the buffers. Their sizes are in bytes, or NULL for none. */
kdk_status kdki_reserve_buffers(launcher *self, const size_t sizes[BUFFERS]);
/* What it held is lost. */
kdk_status kdki_resize_buffer(launcher *self, buffer_name buffer, size_t size);
/* Between two parts of it that do not overlap. */
kdk_status kdki_copy_buffer(launcher *self, buffer_name buffer, size_t from, size_t to, size_t size);
kdk_status kdki_write_buffer(launcher *self, buffer_name buffer, size_t offset, size_t size,
                             const void *from);
kdk_status kdki_read_buffer(launcher *self, buffer_name buffer, size_t offset, size_t size, void *to);
/* Runs a thread for each of so many bodies, whose rows are `pitch` items apart. */
kdk_status kdki_launch(launcher *self, size_t count, size_t pitch);
