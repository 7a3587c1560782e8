/* The start of a checkpoint of release 1.0, which holds a command line in place of a description. */
#pragma once

#include "io/checkpoint/restart_info.h"

/* Reads from after the header to the first entry, in a file of `size` bytes. False with no failure is damage.
 */
bool kdkio_format1_read(FILE *file, uint64_t size, struct restart_info *restart, struct input *input);
