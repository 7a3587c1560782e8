/* A few of a system's bodies, with which a GPU's kernel is compared with the CPU. */
#ifndef KICKDRIFT_RUN_TRIAL_RUN_H
#define KICKDRIFT_RUN_TRIAL_RUN_H

#include "core/state/system.h"

enum { TRIAL_RUN_STEPS = 3 };

/* They keep all sources and settings, but are given up after so many adaptive steps. */
kdk_status kdki_select_for_trial(kdk_system **few, const kdk_system *system, bool on_device);

#endif
