/* The loop an expert writes by hand for one fixed force, cache-tiled and left to the compiler, with the flags
 * in expert_loop.py. It has no plugins and makes no promise about bits. */
#include <math.h>
#include <string.h>

enum { TILE = 256 };
enum law { SPRING, KEPLER, GALAXY };
static _Alignas(64) float s[6][TILE];

static inline __attribute__((always_inline)) void leapfrog(enum law law, long steps, float dt)
{
    for (long t = 0; t < steps; t++) {
        for (int i = 0; i < TILE; i++) {
            float x = s[0][i], y = s[1][i], z = s[2][i], k, kz;
            float r2 = x * x + y * y + z * z;
            if (law == SPRING) {
                k = kz = -39.478f;
            } else if (law == KEPLER) {
                float q = 1 / sqrtf(r2);
                k = kz = -q * q * q;
            } else {
                float q = 1 / sqrtf(r2), r = r2 * q, zb = sqrtf(z * z + 0.0784f), az = 3 + zb;
                float d = 1 / sqrtf(x * x + y * y + az * az), disc = -0.306f * d * d * d;
                float bulge = -0.0225f * q / ((r + 1) * (r + 1));
                float halo = -2.43f * q * q * q * (logf(1 + r / 15.62f) - r / (r + 15.62f));
                k = disc + bulge + halo;
                kz = disc * az / zb + bulge + halo;
            }
            s[0][i] = x + (s[3][i] += k * dt * x) * dt;
            s[1][i] = y + (s[4][i] += k * dt * y) * dt;
            s[2][i] = z + (s[5][i] += kz * dt * z) * dt;
        }
        __asm__ volatile("" ::: "memory");
    }
}

/* state is x, y, z, vx, vy and vz, each of n values; n is a multiple of TILE. */
void expert_loop(const char *law, long n, long steps, float *state)
{
    for (long i = 0; i < n; i += TILE) {
        for (int k = 0; k < 6; k++) memcpy(s[k], state + k * n + i, sizeof s[k]);
        if (!strcmp(law, "spring"))
            leapfrog(SPRING, steps, 0.01f);
        else if (!strcmp(law, "kepler"))
            leapfrog(KEPLER, steps, 0.01f);
        else
            leapfrog(GALAXY, steps, 0.5f);
        for (int k = 0; k < 6; k++) memcpy(state + k * n + i, s[k], sizeof s[k]);
    }
}
