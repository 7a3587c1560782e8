/* The clocks of a whole system: one for all bodies, or one each. Stopped bodies' clocks run on, so that one
 * that starts again joins the others, but they hold nobody up. */
#pragma once

#include "core/state/system.h"

/* Sets KDK_TIME or KDK_DT, one for each body. */
kdk_status kdki_set_clocks(kdk_system *system, kdk_field field, size_t first, size_t count,
                           const double *values);
/* Equal clocks become one again, which is faster and gives the same bits. */
void kdki_merge_clocks(kdk_system *system);
/* Makes each clock count its steps from its present time. */
void kdki_restart_clocks(kdk_system *system);
/* The clock of the first body that has not stopped, if there is one. */
body_clock kdki_leading_clock(const kdk_system *system);

/* Checks a goal, and gives the most whole steps that it asks of any body, and whether all then land on it. */
kdk_status kdki_measure_goal(const kdk_system *system, const stretch *goal, step_count *most);
/* The same without a look at the tables in time. */
kdk_status kdki_count_steps(const kdk_system *system, const stretch *goal, step_count *most);
/* Moves the clocks and the count of steps on, as a stretch has moved the bodies. */
void kdki_tick(kdk_system *system, const stretch *stretch);
/* With a fixed step, gives their status to the bodies whose start lies past a goal. */
void kdki_mark_waiting(kdk_system *system, const stretch *goal);
/* Notes that the bodies have reached a goal's time, to rounding. */
void kdki_land(kdk_system *system, double goal);
