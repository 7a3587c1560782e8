/* The defaults of a job, and the keys that cannot go together. */
#pragma once

#include "io/description/options.h"

/* What a job has beside its description. */
struct job_context {
    bool has_bodies; /* from the host or a checkpoint */
    bool has_sink, resumed, takes_crossings;
};

/* A copy with the defaults filled in, in the keys' order; NULL on failure. */
json_t *kdkio_with_defaults(const json_t *description, bool has_bodies);
/* Whether a system would take this name for a setting, such as a backend, before any file is read. */
bool kdkio_check_name(const char *key, const char *name);
bool kdkio_check_rules(const struct options *options, struct job_context context);
