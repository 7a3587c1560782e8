/* All that is compiled for one backend and width. */
#pragma once

#include "core/steppers/stepper.h"
#include "core/watchers/watcher.h"

enum { MAX_WATCHERS = 16 };

typedef struct {
    const row_kernels *kernels;
    const event_kernels *events;
    const stepper *steppers[FAMILY_COUNT];
    const watcher *watchers[MAX_WATCHERS + 1]; /* ends with NULL */
} variant;

const variant *kdki_variant(const backend *backend, size_t width);

static inline const variant *variant_of(const kdk_system *system)
{
    return kdki_variant(system->settings.backend, system->width);
}
