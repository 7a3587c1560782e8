/* Plain loops to compare with, built with -O3 -march=native -fno-math-errno. */
#pragma once

#include <stddef.h>

typedef void plain_loop(size_t count, float *restrict x, float *restrict y, float *restrict z,
                        float *restrict vx, float *restrict vy, float *restrict vz);

/* The least that a step can cost: one read and one write of six arrays. */
plain_loop bare_pass;
/* One step of symplectic Euler: under gravity and quadratic drag; and about a point mass, without vectors. */
plain_loop plain_game, plain_kepler;
