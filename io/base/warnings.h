/* Warnings about legal input, each said once, in the order raised. */
#pragma once

#include "io/base/json.h"
#include "io/base/ranks.h"

/* A zeroed struct is empty. */
struct warnings {
    json_t *texts;
};

/* Fails only for want of memory. */
__attribute__((format(printf, 2, 3))) bool kdkio_warn_of(struct warnings *warnings, const char *format, ...);
bool kdkio_warnings_add(struct warnings *warnings, const struct warnings *more);
/* NULL past the last. */
const char *kdkio_warning_at(const struct warnings *warnings, size_t index);
/* All ranks call this. Each takes in its system's warnings, and rank 0 those of all. */
bool kdkio_warnings_gather(struct warnings *warnings, const kdk_system *system, const kdk_ranks *ranks);
void kdkio_warnings_free(struct warnings *warnings);
