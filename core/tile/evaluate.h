/* Calls the plugins on a tile's bodies. */
#pragma once

#include "core/tile/tile.h"

/* The time a fraction of the way through a step of the stretch, for each lane if tile->time is. */
void kdki_tell_time(const tile *tile, double step, double fraction, double *times);
/* Shows the laws that time. */
void kdki_set_stage_time(tile *tile, double step, double fraction);
/* Has evaluations mark a cleared row of trial marks, if the forces mark at all. */
void kdki_begin_trial_marks(tile *tile);
typedef struct {
    void *const *x, *const *v;
} law_state;

/* A state as a force's law is given it at the tile's time, in rows that last until the next evaluation. */
law_state kdki_law_state(tile *tile, size_t index, law_state given);
/* For a tile_layout. Then the second gives the change of dv/dt for those changes of the tile's state, if the
 * forces' tangents are bound. */
void kdki_take_changes(tile *tile, change_rows *changes);
void kdki_sum_tangents(tile *tile, void *const *out);
/* Fills `a`, and tile->magnetic, with the sum of the forces at x and v. */
void kdki_sum_forces(tile *tile, void *const *x, void *const *v, void *const *a);
/* The same without one term, and for no magnetic field. */
void kdki_sum_forces_but(tile *tile, const term *left_out, void *const *x, void *const *v, void *const *a);
/* Adds to `a` the magnetic force, as Boris's rotation over a kick of h averages it. `half` is h/2. */
void kdki_add_magnetic(tile *tile, void *const *v, void *const *a, kdk_operand h, kdk_operand half);
/* The whole sum with the magnetic force added: dv/dt, or the rates of a first-order system. */
void kdki_accelerate(tile *tile, void *const *x, void *const *v, void *const *a);
/* Carries out a stage in the last force's own loop. */
void kdki_fused_stage(tile *tile, const kdk_stage *stage, bool keeps_a);
/* dx/dt of a second-order system: v itself, or `rate` with what the kinetic rule makes of v. */
void *const *kdki_velocity_rate(tile *tile, void *const *v, void *const *rate);
/* dx/dt of any system at the tile's state, in rows that last until the next evaluation. */
void *const *kdki_position_rate(tile *tile);
/* The first fills tile->energy, and the second adds to it. */
void kdki_sum_potentials(tile *tile);
void kdki_add_kinetic_energy(tile *tile);
