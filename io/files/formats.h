/* Chooses a format by the name of the file. */
#pragma once

#include "io/table/format.h"

/* NULL, with a failure, if the name does not say or this build lacks the format. */
const struct format *kdkio_format_to_write(const char *path);
const struct format *kdkio_format_to_read(const char *path);
/* Opens H5MD if the name says so, or else CSV; "-" is standard input. Close it even after a failure. */
bool kdkio_input_open(struct input *input, const char *path, const struct options *options, bool all_frames);
