/* Writes a checkpoint in the present format. */
#pragma once

#include "io/bodies/energy.h"
#include "io/checkpoint/restart_info.h"

/* Finds out whether a new run may write here: it never replaces another file, or an unfinished run. */
bool kdkio_checkpoint_check(const char *path, const char *resume_command);
/* All ranks call this. */
bool kdkio_checkpoint_write(const char *path, const struct restart_info *restart, bool finished,
                            const struct partition *partition, const struct energies *start);
