/* Every key of the description, in the order in which it is printed. */
#ifndef IO_DESCRIPTION_KEYS_H
#define IO_DESCRIPTION_KEYS_H

#include "io/description/key.h"

enum { DESCRIPTION_VERSION = 1 };

/* NULL past the last. */
const struct key *kdkio_key_at(size_t index);
/* NULL, with a failure that lists the choices, if there is none. */
const struct key *kdkio_key_named(const char *name);

#endif
