/* What an executor needs to know about a system, worked out once. */
#ifndef KICKDRIFT_RUN_RECIPE_H
#define KICKDRIFT_RUN_RECIPE_H

#include "core/run/watching.h"

typedef struct {
    law_set laws;
    const method *method;
    const stepper *stepper;
    watcher_set watchers;
    double cost_of_step; /* of all bodies, in evaluations of one force on one body */
} recipe;

#endif
