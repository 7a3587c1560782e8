/* The laws that a description names. */
#ifndef IO_DESCRIPTION_FORCES_H
#define IO_DESCRIPTION_FORCES_H

#include "io/description/options.h"

struct forces {
    const struct force_list *list;
    const kdk_force *laws[MAX_FORCES];
    kdk_force *opened[MAX_FORCES]; /* those that the host did not give */
};

/* Loads the laws that are still NULL, and checks the parameters' names and numbers. */
bool kdkio_forces_open(struct forces *forces, const struct force_list *list);
void kdkio_forces_close(struct forces *forces);

/* What a parameter was given, or else its default. */
struct quantity kdkio_force_parameter(const struct forces *forces, int force, size_t index);
/* Whether the force is between bodies. Its first parameter is then each source's strength. */
bool kdkio_force_has_sources(const struct forces *forces, int force);
/* The law's own, however it was found. */
const char *kdkio_force_name(const struct forces *forces, int force);

#endif
