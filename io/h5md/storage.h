/* Where a dataset's values lie. HDF5 makes up those that are missing, and fetches others from any file. */
#pragma once

#include "io/h5md/common.h"
#include "io/table/input.h"

/* Refuses a dataset with values in a raw file or in a missing source. Otherwise closes it, and opens it again
 * with a cache in which reading by blocks unpacks no chunk twice. `label` is for messages. */
bool kdkio_h5_ready_dataset(const struct input *input, const char *label, bool per_frame, hid_t *dataset);
/* Whether every value of that sample has been written. */
bool kdkio_h5_is_written(hid_t dataset, bool per_frame, hsize_t sample);
