/* Bodies to try things on. Only + − × / and sqrt are used, so they have the same bits everywhere. */
#include "core/base/mix.h"
#include "core/state/bodies.h"

typedef struct {
    double x[3], v[3];
} body;

static double uniform(uint64_t *random, double low, double high)
{
    *random = mix(*random);
    return low + (high - low) * ((double)(*random >> 11) * 0x1p-53);
}

/* Bell-shaped, with unit variance and no tails beyond 3: a sum of three uniform numbers. */
static double bell(uint64_t *random)
{
    *random = mix(*random);
    uint64_t part = (1 << 21) - 1;
    return (double)((*random & part) + (*random >> 21 & part) + (*random >> 42 & part)) * 0x1p-20 - 3;
}

static void normalize(double *vector)
{
    double scale = 1 / sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
    for (int axis = 0; axis < 3; axis++) vector[axis] *= scale;
}

/* A unit vector, even over the first `axes` axes. */
static void direction(uint64_t *random, int axes, double *vector)
{
    double length2;
    do {
        length2 = 0;
        for (int axis = 0; axis < 3; axis++) {
            vector[axis] = axis < axes ? uniform(random, -1, 1) : 0;
            length2 += vector[axis] * vector[axis];
        }
    } while (length2 > 1 || length2 < 1e-6);
    normalize(vector);
}

/* Cool, nearly circular orbits from 3 to 16 kpc, crowded toward the x axis so that they wind into two arms.
 */
static body disc_body(uint64_t *random)
{
    double toward[3], fraction = uniform(random, 0, 1);
    direction(random, 2, toward);
    toward[0] *= 1.8;
    normalize(toward);
    double radius = 3 + 13 * fraction * (0.4 + 0.6 * fraction), height = 0.12 * bell(random);
    double circular = 0.236 - 0.00016 * (radius - 7) * (radius - 7);
    double around = circular + 0.003 * bell(random), outward = 0.004 * bell(random),
           upward = 0.006 * bell(random);
    return (body){
        {radius * toward[0], radius * toward[1], height},
        {outward * toward[0] - around * toward[1], outward * toward[1] + around * toward[0], upward}};
}

/* Ellipses in every plane, from an apsis at 1 to 2, with eccentricities below 0.4. */
static body cloud_body(uint64_t *random)
{
    double toward[3], other[3], across[3];
    direction(random, 3, toward);
    direction(random, 3, other);
    for (int axis = 0; axis < 3; axis++)
        across[axis] =
            toward[(axis + 1) % 3] * other[(axis + 2) % 3] - toward[(axis + 2) % 3] * other[(axis + 1) % 3];
    normalize(across);
    double radius = uniform(random, 1, 2), speed = uniform(random, 0.8, 1.15) / sqrt(radius);
    return (body){{radius * toward[0], radius * toward[1], radius * toward[2]},
                  {speed * across[0], speed * across[1], speed * across[2]}};
}

/* Plummer's sphere with G·M = b = 1, but for the 0.15% of its mass beyond 32. Aarseth, Hénon and Wielen 1974,
 * A&A 37, 183. The greatest of three uniform numbers stands in for the cube root of one. */
static body plummer_body(uint64_t *random)
{
    double root, part = 0; /* of the mass within, and of the speed of escape */
    do {
        root = 0;
        for (int i = 0; i < 3; i++) root = fmax(root, uniform(random, 0, 1));
    } while (root > 0.9995);
    for (bool is_taken = false; !is_taken;) {
        part = uniform(random, 0, 1);
        const double rest = 1 - part * part;
        is_taken = uniform(random, 0, 0.1) <= part * part * rest * rest * rest * sqrt(rest);
    }
    const double depth = sqrt(1 - root * root), speed = part * sqrt(2 * depth);
    body made;
    direction(random, 3, made.x);
    direction(random, 3, made.v);
    for (int axis = 0; axis < 3; axis++) made.x[axis] *= root / depth, made.v[axis] *= speed;
    return made;
}

kdk_status kdk_system_generate(kdk_system *system, const char *kind, uint64_t seed, uint64_t first_index)
{
    static const char *const kinds[] = {"disc", "cloud", "plummer"};
    if (!system) return FAIL_NULL("system");
    size_t which;
    TRY(kdki_choose("kind of bodies", kind, kinds, COUNT_OF(kinds), &which));
    if (system->dimension != 3)
        return FAIL(KDK_ERROR_CONFLICT, "generated bodies have 3 components, and the system has %d",
                    system->dimension);

    USE_DEFAULT_FLOAT_MODE;
    edit(system);
    for (size_t i = 0; i < system->count; i++) {
        uint64_t random = mix(mix(seed) ^ (first_index + i) * 0xd1342543de82ef95U);
        body made = which == 0   ? disc_body(&random)
                    : which == 1 ? cloud_body(&random)
                                 : plummer_body(&random);
        for (int axis = 0; axis < 3; axis++) {
            kdki_set_state_value(system, PART_X, axis, i, made.x[axis]);
            kdki_set_state_value(system, PART_V, axis, i, made.v[axis]);
        }
    }
    return KDK_OK;
}
