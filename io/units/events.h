/* Events whose values carry units, as in "vz=10km/s:up". */
#pragma once

#include "io/units/scale.h"
#include "io/units/units.h"

bool kdkio_event_carries_unit(const char *event);
/* Spells it with plain numbers, which include a plugin's converted defaults. */
bool kdkio_event_in_units(const struct units *units, const char *event, char plain[KDK_EVENT_SIZE]);
/* Takes one that has plain numbers. */
bool kdkio_event_at_scale(struct scale scale, const char *event, char scaled[KDK_EVENT_SIZE]);
