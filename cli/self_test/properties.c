/* After Hairer, Lubich & Wanner, Geometric Numerical Integration, I.1 and VI.3, and Swope et al. 1982. */
#include "properties.h"

#include "cli/terminal/report.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define GRAVITY 9.80665

typedef struct {
    const conditions *given;
    const char *method, *force, *parameter;
    double value, dt;
    size_t count;
    int dimension;
    double x[ORDER_LEVELS], v[ORDER_LEVELS];
} problem;

conditions textbook_conditions(const char *backend)
{
    return (conditions){backend, "symplectic-euler", "verlet", 2 * M_PI, 0.01, NULL};
}

static problem spring(const conditions *given, const char *method)
{
    return (problem){given, method, "spring", "omega", given->omega, given->dt, 1, 1, {1}, {0}};
}

static problem orbit(const conditions *given)
{
    return (problem){given, given->second_order, "kepler", "gm", 1, 2 * M_PI / 200, 1, 2, {1, 0}, {0, 1}};
}

static problem fall(const conditions *given, const char *method)
{
    return (problem){given, method, "uniform", "ax", -GRAVITY, 0.01, 1, 1, {0}, {0}};
}

static bool start(kdk_system **out, problem posed)
{
    return library_ok(kdk_system_create(out, posed.count, posed.dimension, KDK_FLOAT32)) &&
           library_ok(kdk_system_set_backend(*out, posed.given->backend)) &&
           library_ok(kdk_system_set_method(*out, posed.method)) &&
           library_ok(kdk_system_add_force(*out, posed.force)) &&
           library_ok(kdk_system_set_parameter(*out, 0, posed.parameter, posed.value)) &&
           library_ok(kdk_system_set_dt(*out, posed.dt)) &&
           library_ok(kdk_system_set(*out, KDK_POSITION, 0, posed.count, posed.x)) &&
           library_ok(kdk_system_set(*out, KDK_VELOCITY, 0, posed.count, posed.v));
}

/* Fills the path with NaN on failure, so that no bound holds. */
static const path *trace(path *out, problem posed, int steps)
{
    kdk_system *system = NULL;
    const bool ok =
        start(&system, posed) &&
        (posed.given->record ? posed.given->record(system, steps, out->x, out->v)
                             : library_ok(kdk_system_record(system, steps, 1, NULL, out->x, out->v)));
    if (!ok) memset(out, 0xff, sizeof *out);
    kdk_system_destroy(system);
    return out;
}

static path whole, one_axis;

const path *spring_path(const conditions *given, const char *method, int steps)
{
    return trace(&whole, spring(given, method), steps);
}

const path *orbit_path(const conditions *given, int steps)
{
    return trace(&whole, orbit(given), steps);
}

double spring_energy_error(const conditions *given, const path *spring, int step)
{
    double x = spring->x[step], v = spring->v[step] / given->omega;
    return x * x + v * v - 1;
}

static double orbit_energy_error(const conditions *given, const path *orbit, int step)
{
    (void)given;
    const float *x = orbit->x + 2 * step, *v = orbit->v + 2 * step;
    return 0.5 * ((double)v[0] * v[0] + (double)v[1] * v[1]) - 1 / hypot((double)x[0], x[1]) + 0.5;
}

/* For what takes only one dt at a time. */
static bool step_one_by_one(problem one, const double *dt, double end, double *x)
{
    if (end / dt[ORDER_LEVELS - 1] > MAX_PATH_STEPS) return false;
    for (int i = 0; i < ORDER_LEVELS; i++) {
        const int steps = (int)round(end / (one.dt = dt[i]));
        x[i] = trace(&whole, one, steps)->x[steps];
    }
    return true;
}

bool spring_errors(const conditions *given, const char *method, double errors[ORDER_LEVELS])
{
    problem springs = spring(given, method);
    const double longest = 2 * given->dt,
                 end = longest * fmax(1, round(0.3 * (2 * M_PI / given->omega) / longest));
    double dt[ORDER_LEVELS];
    springs.count = ORDER_LEVELS;
    for (int i = 0; i < ORDER_LEVELS; i++) {
        springs.x[i] = 1;
        dt[i] = longest / (1 << i);
    }
    kdk_system *system = NULL;
    bool ok = given->record ? step_one_by_one(spring(given, method), dt, end, errors)
                            : start(&system, springs) &&
                                  library_ok(kdk_system_set(system, KDK_DT, 0, ORDER_LEVELS, dt)) &&
                                  library_ok(kdk_system_step_to(system, end)) &&
                                  library_ok(kdk_system_get(system, KDK_POSITION, 0, ORDER_LEVELS, errors));
    for (int i = 0; i < ORDER_LEVELS; i++) errors[i] = ok ? fabs(errors[i] - cos(given->omega * end)) : NAN;
    kdk_system_destroy(system);
    return ok;
}

/* Unlike fmax, this keeps a NaN. */
static double worse(double a, double b)
{
    return isnan(a) || a > fabs(b) ? a : fabs(b);
}

static measurement order(const conditions *given, const char *method, int count, double ratio)
{
    double errors[ORDER_LEVELS];
    measurement found = {spring_errors(given, method, errors), count, {0}};
    for (int i = 0; i < count; i++) {
        found.figures[i] = errors[i] / errors[i + 1];
        found.holds &= fabs(found.figures[i] - ratio) < 0.1;
    }
    return found;
}

static measurement worst_in_tenths(const conditions *given, const path *run, int steps,
                                   double (*error)(const conditions *, const path *, int))
{
    measurement found = {false, 10, {0}};
    for (int step = 1; step <= steps; step++) {
        double *worst = &found.figures[(step - 1) / (steps / 10)];
        *worst = worse(*worst, error(given, run, step));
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

static measurement euler_order(const conditions *given)
{
    return order(given, given->first_order, 4, 2);
}

static measurement euler_energy_band(const conditions *given)
{
    measurement found =
        worst_in_tenths(given, spring_path(given, given->first_order, 10000), 10000, spring_energy_error);
    found.holds =
        found.figures[0] < given->omega * given->dt && fabs(found.figures[9] / found.figures[0] - 1) < 0.01;
    return found;
}

static measurement explicit_contrast(const conditions *given)
{
    double error = fabs(spring_energy_error(given, spring_path(given, "euler", 3000), 3000));
    return (measurement){error > 1, 1, {error}};
}

static measurement euler_mirror(const conditions *given)
{
    enum { STEPS = 50 };
    problem pairs = {given,
                     given->first_order,
                     "spring",
                     "omega",
                     given->omega,
                     0.013,
                     4,
                     1,
                     {0.3, -0.3, -0.7, 0.7},
                     {1.1, -1.1, 0.2, -0.2}};
    const path *run = trace(&whole, pairs, STEPS);
    double gap = 0;
    for (int i = 0; i < 4 * (STEPS + 1); i += 2)
        gap = worse(worse(gap, run->x[i] + run->x[i + 1]), run->v[i] + run->v[i + 1]);
    return (measurement){gap == 0, 1, {gap}};
}

static measurement euler_fall(const conditions *given)
{
    const path *run = trace(&whole, fall(given, given->first_order), 100);
    double miss = run->x[100] + GRAVITY / 2, ratio = miss / (run->x[50] + GRAVITY / 8);
    /* A method that kicks before it drifts is half a step ahead, and the others half a step behind. */
    const double lead = strcmp(given->first_order, "symplectic-euler") == 0 ? 0.01 : -0.01;
    return (measurement){
        fabs(run->x[100] + GRAVITY * (1 + lead) / 2) < 1e-5 && fabs(ratio - 2) < 0.01, 2, {miss, ratio}};
}

static measurement euler_plane(const conditions *given)
{
    enum { STEPS = 5000 };
    problem circle = spring(given, given->first_order);
    circle.dimension = 2;
    circle.v[1] = given->omega;
    const path *run = trace(&whole, circle, STEPS);
    double worst = 0;
    for (int step = 0; step <= STEPS; step++)
        worst = worse(worst, hypot((double)run->x[2 * step], run->x[2 * step + 1]) - 1);
    return (measurement){worst < given->omega * given->dt && axis_runs_alone(circle, 0, circle, STEPS) &&
                             axis_runs_alone(circle, 1, circle, STEPS),
                         1,
                         {worst}};
}

static measurement verlet_order(const conditions *given)
{
    return order(given, given->second_order, 3, 4);
}

static measurement verlet_orbit(const conditions *given)
{
    measurement found = worst_in_tenths(given, orbit_path(given, 20000), 20000, orbit_energy_error);
    found.holds = found.figures[9] < 3 * found.figures[0];
    for (int i = 0; i < 10; i++) found.holds &= found.figures[i] < 1e-5;
    return found;
}

static measurement verlet_way_back(const conditions *given)
{
    enum { STEPS = 1000, END = 2 * STEPS };
    const path *out = orbit_path(given, STEPS);
    problem back = orbit(given);
    for (int axis = 0; axis < 2; axis++) {
        back.x[axis] = out->x[END + axis];
        back.v[axis] = -out->v[END + axis];
    }
    const float *x = trace(&whole, back, STEPS)->x + END, *v = whole.v + END;
    double miss = worse(worse(worse(fabs(x[0] - 1.0), x[1]), v[0]), v[1] + 1.0) / FLT_EPSILON;
    return (measurement){miss <= 2000, 1, {miss}};
}

static measurement verlet_fall(const conditions *given)
{
    double miss = trace(&whole, fall(given, given->second_order), 100)->x[100] + GRAVITY / 2;
    return (measurement){fabs(miss) < 1e-5, 1, {miss}};
}

static measurement verlet_projectile(const conditions *given)
{
    enum { STEPS = 64 };
    const problem shot = {given,    given->second_order, "uniform", "az", -9.81, 1.0 / STEPS, 1, 3, {0},
                          {3, 1, 4}};
    const float *end = trace(&whole, shot, STEPS)->x + 3 * STEPS;
    measurement found = {true, 3, {end[0], end[1], end[2]}};
    for (int axis = 0; axis < 3; axis++) {
        problem alone = shot;
        alone.parameter = "ax";
        alone.value = axis == 2 ? shot.value : 0;
        found.holds &= fabs(end[axis] - (shot.v[axis] + alone.value / 2)) < 1e-5 &&
                       axis_runs_alone(shot, axis, alone, STEPS);
    }
    return found;
}

const property *property_at(size_t index)
{
    static const property properties[] = {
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
    return index < sizeof properties / sizeof *properties ? &properties[index] : NULL;
}
