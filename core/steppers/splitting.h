/* Kicks and drifts in turn. Boris's method is one whose kick also turns v about the magnetic field. */
#pragma once

#include "core/steppers/stepper.h"

extern const stepper kdki_splitting;
