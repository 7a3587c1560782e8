#ifndef CLI_VERIFY_PLOT_H
#define CLI_VERIFY_PLOT_H

#include <stdbool.h>

/* Draws the energy drift, the order lines and the orbit of the properties. */
bool plot_properties(const char *file);

#endif
