/* Accelerations and energies on request. They are evaluated on copies of a few bodies at a time, which can
 * have another precision than the system, and need no method or dt. */
#pragma once

#include "core/state/system.h"

/* Evaluates a field that the system does not keep. KDK_STATUS stands for the marks that the forces set, and
 * is left unwritten if they set none. */
kdk_status kdki_probe(kdk_system *system, kdk_field field, size_t first, size_t count, double *values);
