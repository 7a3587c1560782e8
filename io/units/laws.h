/* Laws in a run's units. */
#pragma once

#include "io/units/scale.h"
#include "io/units/units.h"

/* NULL unless it is. For a formula that is the place. Valid until the library next fails. */
const char *kdkio_why_dimensionless(const kdk_force *law);
/* Those that its defaults are in, or NULL. */
const char *kdkio_law_units(const kdk_force *law);
/* The caller closes the copy that these two give. */
bool kdkio_convert_law(kdk_force **converted, const kdk_force *law, const struct units *units);
bool kdkio_rescale_law(kdk_force **rescaled, const kdk_force *law, struct scale scale);
/* A parameter's dimension as text, and its name for messages. */
bool kdkio_describe_parameter(const kdk_force *law, const char *parameter, char dimension[KDK_DIMENSION_SIZE],
                              char what[WHAT_SIZE]);
