/* The groups and attributes of an H5MD file that say what it holds and how it was made. */
#pragma once

#include "io/h5md/common.h"
#include "io/table/contents.h"

bool kdkio_h5_describe_run(hid_t file, const struct contents *contents);
bool kdkio_h5_describe_box(hid_t box, const struct contents *contents);
/* These do nothing for NULL. */
bool kdkio_h5_write_unit(hid_t dataset, const char *unit);
bool kdkio_h5_write_datatype(hid_t dataset, const char *datatype);
