/* Solves Poisson's equation for a galaxy that is symmetric about its axis and its plane, as Kuijken &
 * Dubinski 1995 (MNRAS 277, 1341) and Dehnen & Binney 1998 (MNRAS 294, 429) do. A disc Σ(R)·h(z) gets the
 * potential 4πG Σ(r) H(z), where H'' = h, and what that leaves of its density is thick enough for Legendre
 * polynomials. Every function here is exact or SLEEF's, so the table has the same bits everywhere. */
#include "patches.h"

#include <stdlib.h>

#define PI 3.141592653589793

double exact_exp(double) __asm__(KDK_SLEEF_SYMBOL("expd1_u10purec"));
double exact_log(double) __asm__(KDK_SLEEF_SYMBOL("logd1_u10purec"));
double exact_cos(double) __asm__(KDK_SLEEF_SYMBOL("cosd1_u10purec"));

/* Σ = surface · exp(−hole/R − R/length), and h is exp(−|z|/height) or sech²(z/(2 height)), normalised. */
typedef struct {
    double surface, length, hole, height;
    int is_isothermal;
} disc_model;

/* The densities include G. */
typedef struct {
    int disc_count;
    const disc_model *discs;
    double (*spheroid)(double radius, double z);
} galaxy_model;

enum { DEGREES = 41, ANGLES = 64, SHELLS = 1024, MAX_DISCS = 4 }; /* l = 0, 2, … 80 */
#define LOG_FIRST_SHELL (-11.0)
#define SHELL_STEP 0.02
/* The last cells start at 2,048 kpc. */
enum { RADII = 17 * IN_OCTAVE + 1, HEIGHTS = 15 * IN_OCTAVE + 1 };
#define RADIAL_CORE (1.0 / 64)
#define VERTICAL_CORE (1.0 / 16)

/* A function and two derivatives. */
typedef struct {
    double value, slope, bend;
} profile;

KDK_INLINE double fading(double exponent)
{
    return exponent > 100 ? 0 : exact_exp(-exponent);
}

KDK_INLINE profile surface_at(const disc_model *disc, double r)
{
    const double value = disc->surface * fading(disc->hole / r + r / disc->length);
    const double rate = disc->hole / (r * r) - 1 / disc->length;
    return (profile){value, value * rate, value * (rate * rate - 2 * disc->hole / (r * r * r))};
}

/* H, for z ≥ 0. */
KDK_INLINE profile layer_at(const disc_model *disc, double z)
{
    const double height = disc->height, e = fading(z / height);
    if (!disc->is_isothermal) return (profile){0.5 * (height * (e - 1) + z), 0.5 * (1 - e), 0.5 * e / height};
    return (profile){0.5 * z + height * exact_log(0.5 * (1 + e)),
                     0.5 * (1 - e) / (1 + e),
                     e / (height * (1 + e) * (1 + e))};
}

KDK_INLINE double left_density(const galaxy_model *model, const profile *surfaces, double r, double cosine)
{
    const double z = r * cosine, radius = r * __builtin_sqrt(1 - cosine * cosine);
    double sum = model->spheroid(radius, z);
    for (int i = 0; i < model->disc_count; i++) {
        const profile here = surfaces[i], layer = layer_at(&model->discs[i], z);
        sum += (surface_at(&model->discs[i], radius).value - here.value) * layer.bend -
               here.bend * layer.value - 2 * here.slope * (layer.value + z * layer.slope) / r;
    }
    return sum;
}

/* P₀ … P(count − 1) */
KDK_INLINE void legendre(double x, int count, double *p)
{
    p[0] = 1;
    p[1] = x;
    for (int l = 2; l < count; l++) p[l] = ((2 * l - 1) * x * p[l - 1] - (l - 1) * p[l - 2]) / l;
}

/* Gauss's rule on [0, 1]: gives a node, and what its density adds to each degree. */
KDK_INLINE double gauss_node(int index, double *weights)
{
    double x = exact_cos(PI * (index + 0.75) / (ANGLES + 0.5)), slope = 0, p[2 * DEGREES];
    for (int round = 0; round < 5; round++) {
        legendre(x, ANGLES + 1, p);
        slope = ANGLES * (x * p[ANGLES] - p[ANGLES - 1]) / (x * x - 1);
        x -= p[ANGLES] / slope;
    }
    legendre(0.5 * (1 + x), 2 * DEGREES, p);
    for (int k = 0; k < DEGREES; k++) weights[k] = (4 * k + 1) * p[2 * k] / ((1 - x * x) * slope * slope);
    return 0.5 * (1 + x);
}

/* Each degree, and then each disc's Σ, in whole pairs. */
typedef double shell[DEGREES + MAX_DISCS + 1];
typedef double double_pair __attribute__((vector_size(16), aligned(8)));

/* In ln r, u = Φₗ√r obeys u'' = (l + ½)² u + source. Numerov's equations, with vacuum at both ends. */
KDK_INLINE void solve_degree(shell *sources, int k)
{
    const double twelfth = SHELL_STEP * SHELL_STEP / 12, rate = 2 * k + 0.5;
    const double side = 1 - twelfth * rate * rate, middle = -2 - 10 * twelfth * rate * rate;
    const double end = side * exact_exp(-rate * SHELL_STEP);
    double upper[SHELLS], u[SHELLS];
    for (int i = 0; i < SHELLS; i++) {
        const double around = (i ? sources[i - 1][k] : 0) + (i + 1 < SHELLS ? sources[i + 1][k] : 0);
        const double diagonal = middle + (i ? -side * upper[i - 1] : end) + (i + 1 < SHELLS ? 0 : end);
        upper[i] = side / diagonal;
        u[i] = (twelfth * (10 * sources[i][k] + around) - (i ? side * u[i - 1] : 0)) / diagonal;
    }
    for (int i = SHELLS; i--;) sources[i][k] = u[i] - (i + 1 < SHELLS ? upper[i] * sources[i + 1][k] : 0);
}

/* Fills zeroed shells with each degree's Φₗ. */
KDK_INLINE void solve_shells(const galaxy_model *model, shell *shells)
{
    double cosines[ANGLES], weights[ANGLES][DEGREES], roots[SHELLS];
    for (int j = 0; j < ANGLES; j++) cosines[j] = gauss_node(j, weights[j]);
    for (int i = 0; i < SHELLS; i++) {
        const double r = exact_exp(LOG_FIRST_SHELL + i * SHELL_STEP);
        profile surfaces[MAX_DISCS];
        roots[i] = __builtin_sqrt(r);
        for (int d = 0; d < model->disc_count; d++)
            shells[i][DEGREES + d] = (surfaces[d] = surface_at(&model->discs[d], r)).value;
        for (int j = 0; j < ANGLES; j++) {
            const double source = 4 * PI * r * r * roots[i] * left_density(model, surfaces, r, cosines[j]);
            for (int k = 0; k < DEGREES; k++) shells[i][k] += source * weights[j][k];
        }
    }
    for (int k = 0; k < DEGREES; k++) solve_degree(shells, k);
    for (int i = 0; i < SHELLS; i++)
        for (int k = 0; k < DEGREES; k++) shells[i][k] /= roots[i];
}

/* A shell at any radius, from the quintic through the six nearest. */
KDK_INLINE void shell_at(const shell *shells, double r2, double *found)
{
    const double place = (0.5 * exact_log(r2) - LOG_FIRST_SHELL) / SHELL_STEP;
    const shell *near = shells + (int)place - 2;
    const double u = place - (int)place, outer = (u + 2) * (u - 3), middle = (u + 1) * (u - 2),
                 inner = u * (u - 1);
    const double weights[] = {inner * middle * (u - 3) / -120,
                              inner * outer * (u - 2) / 24,
                              middle * outer * (u - 1) / -12,
                              middle * outer * u / 12,
                              inner * outer * (u + 1) / -24,
                              inner * middle * (u + 2) / 120};
    for (size_t k = 0; k < sizeof(shell) / sizeof(double); k += 2) {
        double_pair sum = {0};
#pragma GCC unroll 6
        for (int i = 0; i < 6; i++) sum += weights[i] * *(const double_pair *)&near[i][k];
        *(double_pair *)&found[k] = sum;
    }
}

/* The even polynomials have a recurrence of their own in cos²θ. */
typedef struct {
    double slope, offset, last;
} even_step;

KDK_INLINE even_step even_step_from(double l)
{
    const double scale = (2 * l + 1) * (2 * l + 3) / ((l + 1) * (l + 2));
    return (even_step){scale,
                       -scale * (2 * l * (l + 1) - 1) / ((2 * l - 1) * (2 * l + 3)),
                       -scale * l * (l - 1) / ((2 * l - 1) * (2 * l + 1))};
}

KDK_INLINE double sum_degrees(const even_step *steps, const double *degrees, double cosine2)
{
    double sum = 0, here = 1, before = 0;
    for (int k = 0; k < DEGREES; k++) {
        const double next = (steps[k].slope * cosine2 + steps[k].offset) * here + steps[k].last * before;
        sum += degrees[k] * here;
        before = here;
        here = next;
    }
    return sum;
}

typedef double patch_row[HEIGHTS][PATCH_TERMS];

/* Fills one node of z in the cells at one height. Neighbours share the nodes on their edge. */
KDK_INLINE void sample_height(const galaxy_model *model, const shell *shells, int height, int node,
                              patch_row *patches)
{
    const double z = VERTICAL_CORE * (cell_coordinate(height, patch_nodes[node]) - 1);
    even_step steps[DEGREES];
    double layers[MAX_DISCS], potential = 0;
    shell here;
    for (int k = 0; k < DEGREES; k++) steps[k] = even_step_from(2 * k);
    for (int d = 0; d < model->disc_count; d++) layers[d] = 4 * PI * layer_at(&model->discs[d], z).value;
    for (int i = 0; i < RADII * POWERS; i++) {
        if (i == 0 || i % POWERS) {
            const double cores = cell_coordinate(i / POWERS, patch_nodes[i % POWERS]);
            const double r2 = i || z > 0 ? RADIAL_CORE * RADIAL_CORE * (cores * cores - 1) + z * z : 1e-9;
            shell_at(shells, r2, here);
            potential = sum_degrees(steps, here, z * z / r2);
            for (int d = 0; d < model->disc_count; d++) potential += here[DEGREES + d] * layers[d];
        }
        patches[i / POWERS][height][i % POWERS * POWERS + node] = potential;
        if (node == 0 && height > 0)
            patches[i / POWERS][height - 1][(i % POWERS + 1) * POWERS - 1] = potential;
    }
}

/* Fills the arrays of a table for patches.h. False without memory. */
KDK_INLINE int tabulate_galaxy(const galaxy_model *model, double *radii, double *heights, patch_row *patches)
{
    shell *shells = (shell *)calloc(SHELLS, sizeof *shells);
    if (!shells) return 0;
    solve_shells(model, shells);
    for (int j = 0; j < HEIGHTS; j++) {
        heights[j] = VERTICAL_CORE * cell_coordinate(j, 0);
        for (int node = 0; node < POWERS - (j + 1 < HEIGHTS); node++)
            sample_height(model, shells, j, node, patches);
    }
    for (int i = 0; i < RADII; i++) {
        radii[i] = RADIAL_CORE * cell_coordinate(i, 0);
        for (int j = 0; j < HEIGHTS; j++) interpolate_patch(patches[i][j], j == 0);
    }
    free(shells);
    return 1;
}
