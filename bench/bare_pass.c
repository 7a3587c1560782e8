#include "bare_pass.h"

#include <math.h>

void bare_pass(size_t count, float *restrict x, float *restrict y, float *restrict z, float *restrict vx,
               float *restrict vy, float *restrict vz)
{
    const float dt = 1e-5F;
    for (size_t i = 0; i < count; i++) {
        x[i] += (vx[i] -= dt) * dt;
        y[i] += (vy[i] -= dt) * dt;
        z[i] += (vz[i] -= dt) * dt;
    }
}

void plain_game(size_t count, float *restrict x, float *restrict y, float *restrict z, float *restrict vx,
                float *restrict vy, float *restrict vz)
{
    const float dt = 1e-5F;
    for (size_t i = 0; i < count; i++) {
        const float drag = -(0.01F + 0.02F * sqrtf(vx[i] * vx[i] + vy[i] * vy[i] + vz[i] * vz[i]));
        x[i] += (vx[i] += drag * vx[i] * dt) * dt;
        y[i] += (vy[i] += (drag * vy[i] - 0.01F) * dt) * dt;
        z[i] += (vz[i] += drag * vz[i] * dt) * dt;
    }
}

void plain_kepler(size_t count, float *restrict x, float *restrict y, float *restrict z, float *restrict vx,
                  float *restrict vy, float *restrict vz)
{
    const float dt = 1e-5F;
    for (size_t i = 0; i < count; i++) {
        __asm__(""); /* stops the vectoriser */
        const float r = sqrtf(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]), k = -1 / (r * r * r);
        x[i] += (vx[i] += k * x[i] * dt) * dt;
        y[i] += (vy[i] += k * y[i] * dt) * dt;
        z[i] += (vz[i] += k * z[i] * dt) * dt;
    }
}
