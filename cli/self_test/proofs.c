/* After Hairer, Lubich & Wanner, Geometric Numerical Integration, I.1 and VI.3, and Swope et al. 1982. */
#include "proofs.h"

#include "cli/terminal/report.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define OMEGA (2 * M_PI)
#define GRAVITY 9.80665

typedef struct {
    const char *backend, *method, *force, *parameter;
    double value, dt;
    size_t count;
    int dimension;
    double x[ORDER_LEVELS], v[ORDER_LEVELS];
} problem;

static problem spring(const char *backend, const char *method)
{
    return (problem){backend, method, "spring", "omega", OMEGA, 0.01, 1, 1, {1}, {0}};
}

static problem orbit(const char *backend)
{
    return (problem){backend, "verlet", "kepler", "gm", 1, 2 * M_PI / 200, 1, 2, {1, 0}, {0, 1}};
}

static problem fall(const char *backend, const char *method)
{
    return (problem){backend, method, "uniform", "ax", -GRAVITY, 0.01, 1, 1, {0}, {0}};
}

static bool start(kdk_system **out, problem given)
{
    return library_ok(kdk_system_create(out, given.count, given.dimension, KDK_FLOAT32)) &&
           library_ok(kdk_system_set_backend(*out, given.backend)) &&
           library_ok(kdk_system_set_method(*out, given.method)) &&
           library_ok(kdk_system_add_force(*out, given.force)) &&
           library_ok(kdk_system_set_parameter(*out, 0, given.parameter, given.value)) &&
           library_ok(kdk_system_set_dt(*out, given.dt)) &&
           library_ok(kdk_system_set(*out, KDK_POSITION, 0, given.count, given.x)) &&
           library_ok(kdk_system_set(*out, KDK_VELOCITY, 0, given.count, given.v));
}

/* Fills the path with NaN on failure, so that no bound holds. */
static const path *trace(path *out, problem given, int steps)
{
    kdk_system *system = NULL;
    if (!start(&system, given) || !library_ok(kdk_system_record(system, steps, 1, NULL, out->x, out->v)))
        memset(out, 0xff, sizeof *out);
    kdk_system_destroy(system);
    return out;
}

static path whole, one_axis;

const path *spring_path(const char *backend, const char *method, int steps)
{
    return trace(&whole, spring(backend, method), steps);
}

const path *orbit_path(const char *backend, int steps)
{
    return trace(&whole, orbit(backend), steps);
}

double spring_energy_error(const path *spring, int step)
{
    double x = spring->x[step], v = spring->v[step] / OMEGA;
    return x * x + v * v - 1;
}

static double orbit_energy_error(const path *orbit, int step)
{
    const float *x = orbit->x + 2 * step, *v = orbit->v + 2 * step;
    return 0.5 * ((double)v[0] * v[0] + (double)v[1] * v[1]) - 1 / hypot((double)x[0], x[1]) + 0.5;
}

bool spring_errors(const char *backend, const char *method, double errors[ORDER_LEVELS])
{
    problem springs = spring(backend, method);
    double dt[ORDER_LEVELS];
    springs.count = ORDER_LEVELS;
    for (int i = 0; i < ORDER_LEVELS; i++) {
        springs.x[i] = 1;
        dt[i] = 1.0 / (50 << i);
    }
    kdk_system *system = NULL;
    bool ok = start(&system, springs) && library_ok(kdk_system_set(system, KDK_DT, 0, ORDER_LEVELS, dt)) &&
              library_ok(kdk_system_step_to(system, 0.3)) &&
              library_ok(kdk_system_get(system, KDK_POSITION, 0, ORDER_LEVELS, errors));
    for (int i = 0; i < ORDER_LEVELS; i++) errors[i] = ok ? fabs(errors[i] - cos(OMEGA * 0.3)) : NAN;
    kdk_system_destroy(system);
    return ok;
}

/* Unlike fmax, this keeps a NaN. */
static double worse(double a, double b)
{
    return isnan(a) || a > fabs(b) ? a : fabs(b);
}

static finding order(const char *backend, const char *method, int count, double ratio)
{
    double errors[ORDER_LEVELS];
    finding found = {spring_errors(backend, method, errors), count, {0}};
    for (int i = 0; i < count; i++) {
        found.figures[i] = errors[i] / errors[i + 1];
        found.holds &= fabs(found.figures[i] - ratio) < 0.1;
    }
    return found;
}

static finding worst_in_tenths(const path *run, int steps, double (*error)(const path *, int))
{
    finding found = {false, 10, {0}};
    for (int step = 1; step <= steps; step++) {
        double *worst = &found.figures[(step - 1) / (steps / 10)];
        *worst = worse(*worst, error(run, step));
    }
    return found;
}

/* Whether one axis of the last whole run has the bits of the same motion in one dimension. */
static bool axis_runs_alone(problem all, int axis, problem alone, int steps)
{
    alone.dimension = 1;
    alone.x[0] = all.x[axis];
    alone.v[0] = all.v[axis];
    trace(&one_axis, alone, steps);
    for (int step = 0; step <= steps; step++)
        if (whole.x[step * all.dimension + axis] != one_axis.x[step] ||
            whole.v[step * all.dimension + axis] != one_axis.v[step])
            return false;
    return true;
}

static finding euler_order(const char *backend)
{
    return order(backend, "symplectic-euler", 4, 2);
}

static finding euler_energy_band(const char *backend)
{
    finding found =
        worst_in_tenths(spring_path(backend, "symplectic-euler", 10000), 10000, spring_energy_error);
    found.holds = found.figures[0] < OMEGA * 0.01 && fabs(found.figures[9] / found.figures[0] - 1) < 0.01;
    return found;
}

static finding explicit_contrast(const char *backend)
{
    double error = fabs(spring_energy_error(spring_path(backend, "euler", 3000), 3000));
    return (finding){error > 1, 1, {error}};
}

static finding euler_mirror(const char *backend)
{
    enum { STEPS = 50 };
    problem pairs = {backend,
                     "symplectic-euler",
                     "spring",
                     "omega",
                     OMEGA,
                     0.013,
                     4,
                     1,
                     {0.3, -0.3, -0.7, 0.7},
                     {1.1, -1.1, 0.2, -0.2}};
    const path *run = trace(&whole, pairs, STEPS);
    double gap = 0;
    for (int i = 0; i < 4 * (STEPS + 1); i += 2)
        gap = worse(worse(gap, run->x[i] + run->x[i + 1]), run->v[i] + run->v[i + 1]);
    return (finding){gap == 0, 1, {gap}};
}

static finding euler_fall(const char *backend)
{
    const path *run = trace(&whole, fall(backend, "symplectic-euler"), 100);
    double miss = run->x[100] + GRAVITY / 2, ratio = miss / (run->x[50] + GRAVITY / 8);
    return (finding){
        fabs(run->x[100] + GRAVITY * 1.01 / 2) < 1e-5 && fabs(ratio - 2) < 0.01, 2, {miss, ratio}};
}

static finding euler_plane(const char *backend)
{
    enum { STEPS = 5000 };
    problem circle = spring(backend, "symplectic-euler");
    circle.dimension = 2;
    circle.v[1] = OMEGA;
    const path *run = trace(&whole, circle, STEPS);
    double worst = 0;
    for (int step = 0; step <= STEPS; step++)
        worst = worse(worst, hypot((double)run->x[2 * step], run->x[2 * step + 1]) - 1);
    return (finding){worst < OMEGA * 0.01 && axis_runs_alone(circle, 0, circle, STEPS) &&
                         axis_runs_alone(circle, 1, circle, STEPS),
                     1,
                     {worst}};
}

static finding verlet_order(const char *backend)
{
    return order(backend, "verlet", 3, 4);
}

static finding verlet_orbit(const char *backend)
{
    finding found = worst_in_tenths(orbit_path(backend, 20000), 20000, orbit_energy_error);
    found.holds = found.figures[9] < 3 * found.figures[0];
    for (int i = 0; i < 10; i++) found.holds &= found.figures[i] < 1e-5;
    return found;
}

static finding verlet_way_back(const char *backend)
{
    enum { STEPS = 1000, END = 2 * STEPS };
    const path *out = orbit_path(backend, STEPS);
    problem back = orbit(backend);
    for (int axis = 0; axis < 2; axis++) {
        back.x[axis] = out->x[END + axis];
        back.v[axis] = -out->v[END + axis];
    }
    const float *x = trace(&whole, back, STEPS)->x + END, *v = whole.v + END;
    double miss = worse(worse(worse(fabs(x[0] - 1.0), x[1]), v[0]), v[1] + 1.0) / FLT_EPSILON;
    return (finding){miss <= 2000, 1, {miss}};
}

static finding verlet_fall(const char *backend)
{
    double miss = trace(&whole, fall(backend, "verlet"), 100)->x[100] + GRAVITY / 2;
    return (finding){fabs(miss) < 1e-5, 1, {miss}};
}

static finding verlet_projectile(const char *backend)
{
    enum { STEPS = 64 };
    const problem shot = {backend, "verlet", "uniform", "az", -9.81, 1.0 / STEPS, 1, 3, {0}, {3, 1, 4}};
    const float *end = trace(&whole, shot, STEPS)->x + 3 * STEPS;
    finding found = {true, 3, {end[0], end[1], end[2]}};
    for (int axis = 0; axis < 3; axis++) {
        problem alone = shot;
        alone.parameter = "ax";
        alone.value = axis == 2 ? shot.value : 0;
        found.holds &= fabs(end[axis] - (shot.v[axis] + alone.value / 2)) < 1e-5 &&
                       axis_runs_alone(shot, axis, alone, STEPS);
    }
    return found;
}

const proof *proof_at(size_t index)
{
    static const proof proofs[] = {
        {"symplectic-euler: order 1", "error ratios", "within 0.1 of 2", euler_order},
        {"symplectic-euler: energy band", "worst |E/E0 - 1| in each tenth",
         "first < omega dt, last within 1% of it", euler_energy_band},
        {"euler: energy grows", "|E/E0 - 1|", "> 1", explicit_contrast},
        {"symplectic-euler: mirror", "largest asymmetry", "exactly 0", euler_mirror},
        {"symplectic-euler: fall", "x + g/2, and its ratio to that at half time",
         "within 1e-5 of -g dt/2, and 0.01 of 2", euler_fall},
        {"symplectic-euler: plane", "worst |r - 1|", "< omega dt, each axis equal to its 1-D run",
         euler_plane},
        {"verlet: order 2", "error ratios", "within 0.1 of 4", verlet_order},
        {"verlet: orbit", "worst |E + 1/2| in each tenth", "all < 1e-5, last < 3 first", verlet_orbit},
        {"verlet: the way back", "miss in float32 epsilons", "<= 2000", verlet_way_back},
        {"verlet: fall", "x + g/2", "within 1e-5 of 0", verlet_fall},
        {"verlet: projectile", "end point", "within 1e-5 of v + a/2, each axis equal to its 1-D run",
         verlet_projectile},
    };
    return index < sizeof proofs / sizeof *proofs ? &proofs[index] : NULL;
}
