/* Kicks and drifts in turn. Boris's method is one whose kick also turns v about the magnetic field. */
#ifndef KICKDRIFT_STEPPERS_SPLITTING_H
#define KICKDRIFT_STEPPERS_SPLITTING_H

#include "core/steppers/stepper.h"

extern const stepper kdki_splitting;

#endif
