/* Writes plain CSV: commas, decimal points, one header line. ECSV has its metadata above that. */
#pragma once

#include "io/table/format.h"

extern const struct format kdkio_csv_format, kdkio_ecsv_format;
