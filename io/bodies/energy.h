/* The relative change of energy over a run, where the forces conserve it. */
#pragma once

#include "io/bodies/bodies.h"

/* At the start of the run. */
struct energies {
    double *values;                /* of the partition, or NULL if they are not conserved */
    double *scales;                /* NULL while all are 0; see struct initial_energy */
    struct initial_energy sources; /* their total, or NaN */
    bool has_kinetic_rule;
};

/* NaN for what does not apply. */
struct energy_error {
    double median, worst; /* over the bodies */
    double total;         /* of the sources of a force between bodies */
};

/* Without the partition's forces, any may be a kinetic rule, and the sources' total is left out. */
bool kdkio_energy_reserve(struct energies *start, const struct partition *partition);
bool kdkio_energy_note_start(struct energies *start, const struct partition *partition);
/* These take a body's place in the partition. */
bool kdkio_energy_put(struct energies *start, const struct partition *partition, size_t body,
                      struct initial_energy energy);
struct initial_energy kdkio_energy_of(const struct energies *start, size_t body);
/* All ranks call this, once and last: it overwrites the starting energies. */
bool kdkio_energy_measure(struct energies *start, const struct partition *partition,
                          struct energy_error *error);
void kdkio_energy_free(struct energies *start);
