#include "workload.h"

#include <string.h>

workload with_defaults(workload given)
{
    if (!given.method) given.method = "verlet";
    if (!given.backend) given.backend = "auto";
    if (!given.threads) given.threads = 1;
    if (!given.bodies) given.bodies = 100000;
    if (!given.steps) given.steps = 1000;
    return given;
}

static kdk_status add_galaxy_in_parts(kdk_system *system)
{
    static const char *const parts[] = {"miyamoto-nagai", "hernquist", "nfw"};
    static const struct {
        size_t part;
        const char *name;
        double value;
    } values[] = {{0, "gm", 0.306},  {0, "a", 3},     {0, "b", 0.28},
                  {1, "gm", 0.0225}, {2, "gm", 2.43}, {2, "rs", 15.62}};
    kdk_status status = KDK_OK;
    for (size_t i = 0; !status && i < 3; i++) status = kdk_system_add_force(system, parts[i]);
    for (size_t i = 0; !status && i < sizeof values / sizeof *values; i++)
        status = kdk_system_set_parameter(system, values[i].part, values[i].name, values[i].value);
    return status;
}

static kdk_status add_game(kdk_system *system)
{
    kdk_status status = kdk_system_add_force(system, "uniform");
    if (!status) status = kdk_system_set_parameter(system, 0, "ay", -0.01);
    if (!status) status = kdk_system_add_force(system, "drag");
    if (!status) status = kdk_system_set_parameter(system, 1, "linear", 0.01);
    return status ? status : kdk_system_set_parameter(system, 1, "quadratic", 0.02);
}

/* A star at the origin, and light planets. */
static kdk_status choose_sources(kdk_system *system, const char *parameter, size_t count)
{
    static const double origin[3], star = 1, planet = 1e-6;
    kdk_status status = kdk_system_set(system, KDK_POSITION, 0, 1, origin);
    if (!status) status = kdk_system_set(system, KDK_VELOCITY, 0, 1, origin);
    for (size_t i = 0; !status && i < count; i++)
        status = kdk_system_set_column(system, "strength", i, 1, i ? &planet : &star);
    return status ? status : kdk_system_bind_parameter(system, 0, parameter, "strength");
}

/* A method that the law accepts, if verlet is not one. */
static const char *fitting_method(const kdk_plugin *law, const char *method)
{
    if (strcmp(method, "verlet") != 0) return method;
    if (law->kind == KDK_LAW_RATE) return "euler";
    if (law->kind == KDK_LAW_FIELDS) return "boris";
    return law->flags & KDK_READS_VELOCITY ? "symplectic-euler" : method;
}

static kdk_status make_bodies(kdk_system **system, workload given, int dimension, const char *kind)
{
    kdk_status status = kdk_system_create(system, given.bodies, dimension, given.precision);
    if (status) return status;
    if (dimension == 3) return kdk_system_generate(*system, kind, 1, 0);
    double x[KDK_MAX_DIMENSION];
    for (size_t i = 0; !status && i < given.bodies; i++) {
        for (int axis = 0; axis < dimension; axis++) x[axis] = 0.1 + 0.001 * (double)((i + axis) % 100);
        status = kdk_system_set(*system, KDK_POSITION, i, 1, x);
    }
    return status;
}

kdk_status make_system(kdk_system **system, workload given)
{
    given = with_defaults(given);
    const int in_parts = strcmp(given.force, "three-plugins") == 0,
              galactic = in_parts || strcmp(given.force, "galaxy") == 0;
    kdk_force *force;
    const int is_game = strcmp(given.force, "game") == 0;
    kdk_status status = kdk_force_open(&force, in_parts ? "galaxy" : is_game ? "drag" : given.force);
    if (status) return status;
    const kdk_plugin *law = kdk_force_describe(force);
    int dimension = law->min_dimension <= 3 && law->max_dimension >= 3 ? 3 : (int)law->min_dimension;

    status = make_bodies(system, given, given.dimension ? given.dimension : dimension,
                         galactic ? "disc" : "cloud");
    if (!status)
        status = in_parts  ? add_galaxy_in_parts(*system)
                 : is_game ? add_game(*system)
                           : kdk_system_attach_force(*system, force);
    if (!status && law->kind == KDK_LAW_PAIR)
        status =
            choose_sources(*system, kdk_force_parameter(force, 0)->name, given.sources ? given.sources : 4);
    if (!status) status = kdk_system_set_method(*system, fitting_method(law, given.method));
    if (!status) status = kdk_system_set_backend(*system, given.backend);
    if (!status) status = kdk_system_set_threads(*system, given.threads);
    /* Other laws get a step too short for their bodies to escape or decay into subnormals. */
    if (!status) status = kdk_system_set_dt(*system, galactic ? 0.5 : 1e-5);
    kdk_force_close(force);
    return status ? status : kdk_system_prepare(*system);
}
