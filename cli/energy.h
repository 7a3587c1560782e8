/* The relative change of energy over a run, where the forces conserve it. */
#ifndef CLI_ENERGY_H
#define CLI_ENERGY_H

#include "cli/job.h"

/* NaN for what does not apply. */
struct energy_error {
    double median, worst; /* over the bodies */
    double total;         /* of the sources of a force between bodies */
};

bool energy_reserve(struct job *job);
bool energy_note_start(struct job *job);
/* All ranks call this, once and last: it overwrites the starting energies. */
bool energy_measure(struct job *job, struct energy_error *error);

#endif
