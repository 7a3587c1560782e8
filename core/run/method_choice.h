/* Gives a system its method and tolerance, with the per-body arrays that those need. */
#pragma once

#include "core/steppers/methods.h"

/* The results of step halving. */
extern const array_spec kdki_taken_dt, kdki_halving_error;

/* `method` is NULL if none was named. */
kdk_status kdki_choose_method(kdk_system *system, const method *method, bool adapts, double tolerance);
/* Sets up a system that names no method for the one that it has by default. That waits until it is needed,
 * since a dt may yet be given. */
kdk_status kdki_settle_method(kdk_system *system);
