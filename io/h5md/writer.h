/* Writes H5MD, whose frames are counted beforehand. */
#pragma once

#include "io/table/format.h"

extern const struct format kdkio_h5md_format;
