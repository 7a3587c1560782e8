/* Writes H5MD, whose frames are counted beforehand. */
#ifndef IO_H5MD_WRITER_H
#define IO_H5MD_WRITER_H

#include "io/table/format.h"

extern const struct format kdkio_h5md_format;

#endif
