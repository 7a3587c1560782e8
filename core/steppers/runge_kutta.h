/* Runge–Kutta methods in which each stage uses only the slope before it. */
#pragma once

#include "core/steppers/stepper.h"

extern const stepper kdki_runge_kutta;
