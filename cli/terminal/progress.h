/* A progress bar with the time left, if standard error is a terminal. */
#pragma once

#include <stdbool.h>

struct progress {
    bool wanted, drawn;
    double start_time, start_fraction, last_time;
};

/* On a clock that never jumps. */
double seconds_now(void);

struct progress progress_start(bool wanted, double fraction);
void progress_update(struct progress *progress, double fraction);
void progress_clear(struct progress *progress);
/* For kdk_observe_builds. A log gets one line. */
void progress_of_build(const char *device, int seconds);
