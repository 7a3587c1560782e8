/* Runge–Kutta methods in which each stage uses only the slope before it. */
#ifndef KICKDRIFT_STEPPERS_RUNGE_KUTTA_H
#define KICKDRIFT_STEPPERS_RUNGE_KUTTA_H

#include "core/steppers/stepper.h"

extern const stepper kdki_runge_kutta;

#endif
