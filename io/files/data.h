/* Files that hold a force's table. */
#pragma once

#include <kickdrift/io.h>

/* NULL on failure. kdk_data_free frees it. */
kdk_data *kdkio_read_data(const char *path);
