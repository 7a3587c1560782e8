/* Whether a disk has room for what a job is going to write. */
#pragma once

#include "io/base/warnings.h"

/* Fails if the file's size, which is at least `bytes`, rules the job out. A job that can be resumed once
 * there is room is refused only if the whole disk is too small, and else gets a warning. */
bool kdkio_check_disk_space(const char *path, double bytes, bool resumable, struct warnings *warnings);
