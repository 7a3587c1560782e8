/* Which star a law acts about, and whether it agrees with that star. */
#pragma once

#include "core/state/system.h"

/* The centre of a force, or a source of gravity by its place among those and its body. */
typedef struct {
    const term *term;
    size_t source, body;
} star;

/* Its term is NULL if there is no star, or the law acts about none or has a centre of its own. */
star kdki_star_of(const kdk_system *system, const term *law);
kdk_status kdki_check_star(const kdk_system *system);
