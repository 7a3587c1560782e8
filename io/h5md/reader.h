/* Reads H5MD, ours or another program's, a block of one frame at a time. */
#pragma once

#include "io/table/input.h"

/* HDF5 opens the file again, by its name. */
bool kdkio_h5_input_open(struct input *input, FILE *stream);
