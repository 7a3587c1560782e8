/* Opens a checkpoint of any format. */
#pragma once

#include "io/checkpoint/restart_info.h"

/* Checks the file, and fills a zeroed `restart` and `input`. Free and close them even after a failure. */
bool kdkio_checkpoint_open(const char *path, struct restart_info *restart, struct input *input);
/* Fails if another run has replaced the file since. */
bool kdkio_checkpoint_check_unchanged(const char *path, const struct restart_info *restart);
