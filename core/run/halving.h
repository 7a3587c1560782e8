/* Runs each body again at half the step until its answer stops changing. Every pass is a system of its own,
 * made of the bodies that still miss, so its lanes are full. */
#pragma once

#include "core/run/advance.h"

/* The same as kdki_advance, with each body's step refined to the system's tolerance. */
kdk_status kdki_converge(kdk_system *system, stretch goal, run_part part);
