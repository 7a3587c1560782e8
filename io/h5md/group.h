/* Chooses the group of particles to read. */
#pragma once

#include "io/h5md/element.h"

/* The one that the key `group` names, or else the only one with positions. */
bool kdkio_h5_choose_group(const struct input *input, hid_t file, hid_t *bodies);
