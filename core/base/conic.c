/* Kepler's equation is solved in the universal variable, counted from the pericentre, so one formula serves
 * every eccentricity. A state takes only + − × /, sqrt and exact remainders, and elements also SLEEF's atan2
 * and log1p, so both have the same bits everywhere. */
#include "conic.h"

#define KDK_WIDTH 8
#include "simd/float_mode.h"
#include "simd/functions.h"

#include <math.h>
#include <stdio.h>

#define PI 3.141592653589793
#define DEGREE (PI / 180)
/* Below this an eccentricity is rounding, and has no direction. */
#define ROUND_ENOUGH 4e-15
/* Within this of 1, an eccentricity has lost digits of 1 − e, and a mean anomaly is tiny near the star. */
#define NEARLY_PARABOLIC 0.01

/* With w² = z: cos w, sin w / w, (1 − cos w) / w² and (w − sin w) / w³. */
typedef struct {
    double c0, c1, c2, c3;
} stumpff;

static stumpff stumpff_at(double z)
{
    int halvings = 0;
    for (; fabs(z) > 1 && isfinite(z); halvings++) z /= 4;
    double c2 = 1, c3 = 1;
    for (int n = 20; n > 2; n -= 2) {
        c2 = 1 - z * c2 / (n * (n - 1));
        c3 = 1 - z * c3 / (n * (n + 1));
    }
    stumpff c = {1 - z * (c2 / 2), 1 - z * (c3 / 6), c2 / 2, c3 / 6};
    while (halvings--)
        c = (stumpff){2 * c.c0 * c.c0 - 1, c.c0 * c.c1, c.c1 * c.c1 / 2, (c.c2 + c.c0 * c.c3) / 4};
    return c;
}

/* Turns the components a and b of a vector. Right angles are exact, so an orbit at inc = 180 stays flat. */
static void turn(double *a, double *b, double degrees)
{
    const double reduced = remainder(degrees, 360), rest = remainder(reduced, 90), angle = rest * DEGREE;
    const stumpff c = stumpff_at(angle * angle);
    double first = c.c0 * *a - angle * c.c1 * *b, second = angle * c.c1 * *a + c.c0 * *b;
    for (int quarters = ((int)((reduced - rest) / 90) + 4) % 4; quarters--;) {
        const double was = first;
        first = -second;
        second = was;
    }
    *a = first + 0; /* no −0 */
    *b = second + 0;
}

/* The time since the pericentre, in units where q and gm are 1. */
static double time_at(double s, double e)
{
    return s + e * s * s * s * stumpff_at((1 - e) * s * s).c3;
}

/* The time is convex in s up to the apocentre, so from above Newton's steps fall until they reach the root.
 */
static double anomaly_at(double time, double e)
{
    const double apocenter = e < 1 ? PI / sqrt(1 - e) : INFINITY;
    double s = fmin(time, 1 / sqrt(1 + e));
    while (s < apocenter && time_at(s, e) < time) s *= 2;
    for (s = fmin(s, apocenter);;) {
        const double next = s - (time_at(s, e) - time) / (1 + e * s * s * stumpff_at((1 - e) * s * s).c2);
        if (!(next < s)) return isnan(next) ? NAN : s;
        s = next;
    }
}

static kdk_status check_gm(double gm)
{
    if (gm > 0 && isfinite(gm)) return KDK_OK;
    return FAIL(KDK_ERROR_DATA, "there is nothing to orbit: gm = %g is not a positive number", gm);
}

static kdk_status check_orbit(const kdk_elements *orbit, double gm)
{
    static const char *const names[] = {"a", "e", "inc", "node", "peri", "mean_anomaly", "q", "elapsed"};
    const double a = orbit->a, e = orbit->e;
    const double values[] = {a,
                             e,
                             orbit->inc,
                             orbit->node,
                             orbit->peri,
                             orbit->mean_anomaly,
                             a == 0 ? orbit->q : 0,
                             orbit->elapsed};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (!isfinite(values[i])) return FAIL(KDK_ERROR_DATA, "%s = %g is not finite", names[i], values[i]);
    if (e < 0) return FAIL(KDK_ERROR_DATA, "e = %.15g describes no orbit: it cannot be negative", e);
    if (e == 1 && (a != 0 || orbit->mean_anomaly != 0))
        return FAIL(KDK_ERROR_DATA, "e = 1 is a parabola, which has neither a nor a mean anomaly; give q and "
                                    "the time of its pericentre");
    if (a != 0 && (a > 0) != (e < 1))
        return FAIL(KDK_ERROR_DATA, "a = %.15g with e = %.15g describes no orbit: %s", a, e,
                    e > 1 ? "a hyperbola's a is negative" : "an ellipse's a is positive");
    if (a == 0 && orbit->q <= 0)
        return FAIL(KDK_ERROR_DATA,
                    "%s = %.15g describes no orbit: the pericentre's distance must be positive",
                    orbit->q == 0 ? "a or q" : "q", orbit->q);
    return check_gm(gm);
}

kdk_status kdki_state_on(const kdk_elements *orbit, double gm, double x[3], double v[3])
{
    TRY(check_orbit(orbit, gm));
    const double e = orbit->e, q = orbit->a != 0 ? orbit->a * (1 - e) : orbit->q, speed = sqrt(gm / q);
    const double motion = fabs(1 - e) * sqrt(fabs(1 - e)) / DEGREE;
    double time = orbit->elapsed * (speed / q);
    if (e < 1) time = remainder(remainder(orbit->mean_anomaly, 360) + time * motion, 360) / motion;
    if (e > 1) time += orbit->mean_anomaly / motion;

    const double s = copysign(anomaly_at(fabs(time), e), time), momentum = sqrt(1 + e);
    const stumpff c = stumpff_at((1 - e) * s * s);
    const double r = 1 + e * s * s * c.c2;
    x[0] = q * (1 - s * s * c.c2);
    x[1] = q * (momentum * s * c.c1);
    v[0] = speed * (-s * c.c1 / r);
    v[1] = speed * (momentum * c.c0 / r);
    for (int part = 0; part < 2; part++) {
        double *vector = part ? v : x;
        vector[2] = 0;
        turn(&vector[0], &vector[1], orbit->peri);
        turn(&vector[1], &vector[2], orbit->inc);
        turn(&vector[0], &vector[1], orbit->node);
        if (!isfinite(vector[0] + vector[1] + vector[2]))
            return FAIL(KDK_ERROR_DATA, "the elements give a state too large for float64");
    }
    return KDK_OK;
}

static double angle_of(double sine, double cosine)
{
    return kdk_atan2(kdk_splat(sine), kdk_splat(cosine))[0];
}

static double area_sine(double x)
{
    return copysign(kdk_log1p(kdk_splat(fabs(x) + x * x / (1 + sqrt(1 + x * x))))[0], x);
}

/* From 0 up to 360, for an angle within one turn either way. */
static double in_degrees(double angle)
{
    const double degrees = angle / DEGREE + (angle < 0 ? 360 : 0);
    return degrees >= 360 || degrees < 0 ? 0 : degrees + 0;
}

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Sets inc and node, and gives the angle from the node to x. A flat orbit has its node on the x axis. */
static double place_plane(kdk_elements *orbit, const double x[3], const double h[3])
{
    const double tilt = sqrt(h[0] * h[0] + h[1] * h[1]), length = sqrt(dot(h, h));
    const double node[2] = {tilt > 0 ? -h[1] / tilt : 1, tilt > 0 ? h[0] / tilt : 0};
    orbit->inc = length > 0 ? in_degrees(angle_of(tilt, h[2])) : NAN;
    orbit->node = length > 0 ? in_degrees(angle_of(node[1], node[0])) : NAN;
    return angle_of((h[2] * (x[1] * node[0] - x[0] * node[1]) + tilt * x[2]) / length,
                    x[0] * node[0] + x[1] * node[1]);
}

/* Gives the 1/a that keeps q = a (1 − e) true of the rounded e, which is never 1: a parabola has no a. Far
 * from the star on a nearly straight orbit, it is a that holds the state and not q, so that stays. */
static double match_axis(kdk_elements *orbit, double over_a, double r)
{
    if (!(fabs(1 - orbit->e) < NEARLY_PARABOLIC && r * sqrt(r) * fabs(over_a) < sqrt(orbit->q)))
        return over_a;
    if (orbit->e == 1) orbit->e = nextafter(1, over_a > 0 ? 0 : 2);
    orbit->a = orbit->q / (1 - orbit->e);
    return 1 / orbit->a;
}

kdk_elements kdki_elements_of(const double x[3], const double v[3], double gm)
{
    const double h[3] = {x[1] * v[2] - x[2] * v[1], x[2] * v[0] - x[0] * v[2], x[0] * v[1] - x[1] * v[0]};
    const double r = sqrt(dot(x, x)), p = dot(h, h) / gm;
    double over_a = 2 / r - dot(v, v) / gm;
    const double outward = dot(x, v) / sqrt(gm), e_cos = p / r - 1, e_sin = outward * sqrt(p) / r;
    if (!isfinite(over_a + e_cos + e_sin)) return (kdk_elements){NAN, NAN, NAN, NAN, NAN, NAN, NAN, 0};

    kdk_elements orbit = {.a = 1 / over_a, .e = sqrt(e_cos * e_cos + e_sin * e_sin)};
    orbit.q = p / (1 + orbit.e);
    const double latitude = place_plane(&orbit, x, h);
    double true_anomaly = angle_of(e_sin, e_cos), anomaly;
    if (orbit.e < ROUND_ENOUGH) {
        anomaly = true_anomaly = latitude;
    } else if (orbit.e < 0.5) {
        /* From the same two numbers as peri, so that their sum keeps its digits on a nearly round orbit. */
        anomaly = angle_of(sqrt(1 - orbit.e * orbit.e) * e_sin, orbit.e * orbit.e + e_cos);
    } else {
        orbit.e = 1 - orbit.q * over_a; /* on the side of 1 that a calls for */
        over_a = match_axis(&orbit, over_a, r);
        anomaly = over_a > 0 ? angle_of(outward * sqrt(over_a), 1 - r * over_a)
                             : area_sine(outward * sqrt(-over_a) / orbit.e);
    }
    const double square = anomaly * anomaly, closeness = orbit.q * over_a; /* 1 − e */
    const double mean =
        anomaly * (fabs(closeness) + orbit.e * square * stumpff_at(copysign(square, over_a)).c3);
    orbit.peri = p > 0 ? in_degrees(latitude - true_anomaly) : NAN;
    /* Just short of 360, it would lose the digits of a comet that is coming in. */
    const bool is_signed = over_a < 0 || (closeness < NEARLY_PARABOLIC && mean > -DEGREE);
    orbit.mean_anomaly = over_a == 0 ? NAN : is_signed ? mean / DEGREE + 0 : in_degrees(mean);
    return orbit;
}

kdk_status kdki_blame_body(kdk_status status, size_t body, size_t count)
{
    if (count == 1) return status;
    char cause[MESSAGE_SIZE];
    snprintf(cause, sizeof cause, "%s", kdk_error_message());
    return FAIL(status, "body %zu: %s", body, cause);
}

kdk_status kdk_elements_to_states(size_t count, const kdk_elements *orbits, const double *gm, double *x,
                                  double *v)
{
    if (count && !(orbits && gm && x && v)) return FAIL_NULL("the arrays");
    USE_DEFAULT_FLOAT_MODE;
    for (size_t i = 0; i < count; i++) {
        const kdk_status status = kdki_state_on(&orbits[i], gm[i], x + 3 * i, v + 3 * i);
        if (status) return kdki_blame_body(status, i, count);
    }
    return KDK_OK;
}

kdk_status kdk_states_to_elements(size_t count, const double *x, const double *v, const double *gm,
                                  kdk_elements *orbits)
{
    if (count && !(orbits && gm && x && v)) return FAIL_NULL("the arrays");
    USE_DEFAULT_FLOAT_MODE;
    for (size_t i = 0; i < count; i++) {
        const kdk_status status = check_gm(gm[i]);
        if (status) return kdki_blame_body(status, i, count);
    }
    for (size_t i = 0; i < count; i++) orbits[i] = kdki_elements_of(x + 3 * i, v + 3 * i, gm[i]);
    return KDK_OK;
}
