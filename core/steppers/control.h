/* What each body remembers in order to choose its next adaptive step. */
#ifndef KICKDRIFT_STEPPERS_CONTROL_H
#define KICKDRIFT_STEPPERS_CONTROL_H

#include "core/state/system.h"

/* The rows of the array: 0 is not yet known. A next step of NaN could not be made short enough. */
enum { NEXT_DT, LAST_IDEAL_DT, LONGEST_DT, CONTROL_ROWS };

extern const array_spec kdki_control, kdki_step_counts;

/* Makes the arrays, or lets them rest. */
kdk_status kdki_use_control(kdk_system *system, bool adapts);
/* The tolerance that was given, or the default. */
double kdki_step_tolerance(const kdk_system *system);
double kdki_most_steps(const kdk_system *system);

#endif
