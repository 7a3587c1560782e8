/* The one pattern speed of all forces that turn about z. */
#pragma once

#include "core/law/terms.h"

typedef struct {
    const term *term; /* the first that turns, or NULL */
    size_t argument;  /* of that term, which holds the speed if that is per body */
    double speed;     /* NaN if it is per body */
    /* The first force that turns at another speed or at a changing one, and the first that is off the axis
     * or changes with time in some other way. Either may be NULL. */
    const kdk_force *odd, *changing;
} turning;

turning kdki_turning_of(const term_list *terms);
/* Fails unless something turns, and all at one speed. `need` names what asks for that. */
kdk_status kdki_check_turning(const term_list *terms, const char *need);
