/* Writes H5MD. The frames are counted beforehand, so each dataset is contiguous and needs no cache. */
#ifndef IO_H5MD_WRITER_H
#define IO_H5MD_WRITER_H

#include "io/table/format.h"

extern const struct format kdkio_h5md_format;

#endif
