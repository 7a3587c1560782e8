#include "cli/terminal/progress.h"

#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double SECONDS_BETWEEN_DRAWS = 0.1, LONGEST_WAIT = 1e9;
static const char full_bar[] = "##############################";

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

struct progress progress_start(bool wanted, double fraction)
{
    double now = seconds_now();
    return (struct progress){wanted && isatty(STDERR_FILENO), false, now, fraction, now};
}

void progress_update(struct progress *progress, double fraction)
{
    if (!progress->wanted || fraction <= progress->start_fraction) return;
    double now = seconds_now();
    if (now - progress->last_time < SECONDS_BETWEEN_DRAWS) return;
    progress->last_time = now;
    progress->drawn = true;
    double pace = (now - progress->start_time) / (fraction - progress->start_fraction);
    long left = lround(fmin(pace * (1 - fraction), LONGEST_WAIT));
    int width = sizeof full_bar - 1;
    fprintf(stderr, "\r[%-*.*s] %3.0f%%  %ld:%02ld:%02ld left\033[K", width, (int)(fraction * width),
            full_bar, floor(100 * fraction), left / 3600, left / 60 % 60, left % 60);
}

void progress_clear(struct progress *progress)
{
    if (progress->drawn) fputs("\r\033[K", stderr);
    progress->drawn = false;
}

void progress_of_build(const char *device, int seconds)
{
    static int before;
    if (!isatty(STDERR_FILENO)) {
        if (!before)
            fprintf(stderr, "kickdrift: building a kernel for %s, which can take a minute\n", device);
    } else if (seconds) {
        fprintf(stderr, "\rbuilding a kernel for %s: %d s\033[K", device, seconds);
    } else {
        fputs("\r\033[K", stderr);
    }
    before = seconds;
}
