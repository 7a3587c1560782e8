/* What the end of a run shows about how far it can be trusted. */
#ifndef IO_JOB_DIAGNOSTICS_H
#define IO_JOB_DIAGNOSTICS_H

#include "io/base/warnings.h"
#include "io/bodies/energy.h"

enum { STATUSES = UINT8_MAX + 1 };

/* Over all ranks. NaN for what does not apply. */
struct diagnostics {
    uint64_t statuses[STATUSES];
    struct energy_error energy;
    double error_median, error_worst; /* of the finite estimates */
};

/* All ranks call this, once and last. */
bool kdkio_diagnose(const struct partition *partition, struct energies *start,
                    struct diagnostics *diagnostics, struct warnings *warnings);

#endif
