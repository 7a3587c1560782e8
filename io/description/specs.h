/* Keys whose values have a name and parameters: NAME[:KEY=VALUE,...] on the command line. */
#ifndef IO_DESCRIPTION_SPECS_H
#define IO_DESCRIPTION_SPECS_H

#include "io/description/key.h"

extern const struct value_type kdkio_forces_value, kdkio_generator_value;

#endif
