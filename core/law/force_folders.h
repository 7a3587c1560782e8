/* Where forces are found by name. */
#ifndef KICKDRIFT_LAW_FORCE_FOLDERS_H
#define KICKDRIFT_LAW_FORCE_FOLDERS_H

#include "core/base/error.h"

/* The file of a force's name, in a buffer of PATH_MAX. */
kdk_status kdki_locate_force(const char *name, char *path);

#endif
