#include "bare_pass.h"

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
