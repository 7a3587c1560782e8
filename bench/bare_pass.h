/* The least that a step can cost: one read and one write of six arrays. Built with -O3 -march=native. */
#ifndef BENCH_BARE_PASS_H
#define BENCH_BARE_PASS_H

#include <stddef.h>

void bare_pass(size_t count, float *restrict x, float *restrict y, float *restrict z, float *restrict vx,
               float *restrict vy, float *restrict vz);

#endif
