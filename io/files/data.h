/* Files that hold a force's table. */
#ifndef IO_FILES_DATA_H
#define IO_FILES_DATA_H

#include <kickdrift/io.h>

/* NULL on failure. kdk_data_free frees it. */
kdk_data *kdkio_read_data(const char *path);

#endif
