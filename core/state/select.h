/* Systems made of some of the bodies of another: all of them, if `bodies` is NULL. Only then is that of an
 * ensemble an ensemble. */
#pragma once

#include "core/state/system.h"

/* In place of a precision: the system's own, with all its arrays and settings. */
enum { WITH_EVERYTHING = -1 };

/* Under the same forces, in any precision, with the states, clocks and columns but no other settings. */
kdk_status kdki_select(kdk_system **out, const kdk_system *whole, const size_t *bodies, size_t count,
                       int precision);
/* `to` must have no events yet. */
void kdki_copy_settings(settings *to, const settings *from);
