/* kickdrift: steps many bodies through x'' = a(x, v, t), with the same bits on every machine.
 *
 * A call that returns kdk_status can fail. It then leaves a message for kdk_error_message() and
 * changes nothing, unless memory runs out after the bodies have moved: see docs/api.md.
 * The library never prints, exits or installs a signal handler.
 * A system may be used by one thread at a time; different systems are independent. */
#ifndef KICKDRIFT_H
#define KICKDRIFT_H

#include <stddef.h>
#include <stdint.h>

#include "kickdrift/plugin.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum kdk_status {
    KDK_OK = 0,
    KDK_CANCELLED = 1,      /* no failure: the system is whole, at an earlier step than asked for */
    KDK_ERROR_ARGUMENT = 2, /* a wrong name or value */
    KDK_ERROR_CONFLICT = 3, /* settings that cannot be combined, or one that is missing */
    KDK_ERROR_MEMORY = 4,
    KDK_ERROR_PLUGIN = 5,  /* a file or descriptor that cannot serve as a force */
    KDK_ERROR_BACKEND = 6, /* a backend that this CPU lacks */
    KDK_ERROR_RANGE = 7,   /* units that overflow or underflow float32 */
    KDK_ERROR_FILE = 8,    /* libkickdrift-io: a file that cannot be read or written */
    KDK_ERROR_DATA = 9     /* libkickdrift-io: bodies, or a file, whose contents cannot serve */
} kdk_status;

/* Why the calling thread's last failed call failed. Valid until its next one. */
const char *kdk_error_message(void);
/* The release, such as "1.0.0". */
const char *kdk_version(void);

/* ---- Kernels: in place on your own arrays, of any length and alignment ----
 * dt_count is 1 for a shared step, or count for one per element. x and v may overlap no other array. */

/* v += a·dt; x += v·dt */
kdk_status kdk_symplectic_euler(size_t count, float *x, float *v, const float *a, const float *dt,
                                size_t dt_count);
/* The first half of a Verlet step: v += a·(0.5·dt); x += v·dt */
kdk_status kdk_kick_drift(size_t count, float *x, float *v, const float *a, const float *dt, size_t dt_count);
/* The second half, with the new accelerations: v += a·(0.5·dt) */
kdk_status kdk_kick(size_t count, float *v, const float *a, const float *dt, size_t dt_count);
/* The same three in float64. */
kdk_status kdk_symplectic_euler_f64(size_t count, double *x, double *v, const double *a, const double *dt,
                                    size_t dt_count);
kdk_status kdk_kick_drift_f64(size_t count, double *x, double *v, const double *a, const double *dt,
                              size_t dt_count);
kdk_status kdk_kick_f64(size_t count, double *v, const double *a, const double *dt, size_t dt_count);

/* ---- What there is to choose from. Each list ends with NULL. ---- */

typedef enum kdk_precision {
    KDK_FLOAT32 = 0,
    KDK_COMPENSATED = 1, /* float32 lanes and forces, with compensated sums for x and v */
    KDK_FLOAT64 = 2
} kdk_precision;

/* "float32", "compensated", "float64", and the way back. */
const char *kdk_precision_name(kdk_precision precision);
kdk_status kdk_precision_parse(const char *name, kdk_precision *precision);

/* The backends that this CPU runs, from "scalar" at index 0 to the widest. */
const char *kdk_backend_name(size_t index);
/* An OpenCL device. Later releases may append members. */
typedef struct kdk_device_info {
    const char *backend; /* "gpu:0" and so on, for kdk_system_set_backend */
    const char *name, *platform;
    const char *unfit; /* NULL, or why it cannot give the CPU's bits */
    double memory;     /* in bytes */
    int is_cpu;
} kdk_device_info;

/* Loads OpenCL, if there is one, and tries the device's arithmetic. */
const kdk_device_info *kdk_device_at(size_t index);
/* The number of CPUs that this process may use. */
int kdk_default_threads(void);

/* Later releases may append members: reach these only through the library's pointers. */
typedef struct kdk_method_info {
    const char *name;
    const char *aliases; /* separated by ", " */
    const char *description;
    const char *source;
    int order;
    int evaluations; /* of the forces, per step */
    int symplectic;
    int adaptive;      /* each body chooses its own steps */
    int wants_float64; /* jobs and Python default to that precision with it */
} kdk_method_info;

const kdk_method_info *kdk_method_at(size_t index);

/* How a run from t0 gets to t: the whole steps of dt that do not pass it, and whether they land on it, to
 * rounding, or a shorter step has to follow. Fails if t is on the wrong side of t0 for dt's sign. */
kdk_status kdk_steps_to(double t0, double dt, double t, int64_t *steps, int *lands);

/* ---- Forces ---- */

typedef struct kdk_force kdk_force;

/* Loads a plugin. A name is looked up in KICKDRIFT_PLUGIN_PATH, then in the installed folder, and never in
 * the working directory; a path has a '/'. Loading runs the file's code. */
kdk_status kdk_force_open(kdk_force **force, const char *name_or_path);
/* Makes a force of a formula, with no compiler. `kind` is "potential" or "acceleration", or "event" for
 * kdk_force_describe to look at. The text is the expression, and after a semicolon its parameters, with or
 * without defaults: "-gm / sqrt(r^2 + b^2); gm=1, b". An error's message gives its place. */
kdk_status kdk_force_parse(kdk_force **force, const char *kind, const char *text);
/* Makes a force of a descriptor in your own program, which must outlive every system that uses it. */
kdk_status kdk_force_adopt(kdk_force **force, const kdk_plugin *descriptor);

/* Fills a[axis][i] for count bodies, from t[i], x[axis][i] and v[axis][i]. It is called from several
 * threads at once, and also for stages between steps. Its results are outside the bit contract. */
typedef void kdk_callback(void *context, size_t count, int dimension, const double *t, const double *const *x,
                          const double *const *v, double *const *a);
/* Makes a force of a function. flags are KDK_READS_TIME and KDK_READS_VELOCITY; without its flag, t or v is
 * NULL. name and context must outlive every system that uses the force. */
kdk_status kdk_force_create(kdk_force **force, const char *name, unsigned flags, kdk_callback *callback,
                            void *context);
/* Systems that use the force are not affected. NULL is allowed. */
void kdk_force_close(kdk_force *force);

/* The descriptor. These four are valid until the force closes. */
const kdk_plugin *kdk_force_describe(const kdk_force *force);
/* NULL past the last one. */
const kdk_parameter *kdk_force_parameter(const kdk_force *force, size_t index);
/* The tables that its law reads; NULL past the last one. */
const kdk_table_spec *kdk_force_table(const kdk_force *force, size_t index);
/* The file that it was loaded from, or NULL. */
const char *kdk_force_path(const kdk_force *force);
/* Fails unless the force has this parameter and the value is in its range. */
kdk_status kdk_force_check_value(const kdk_force *force, const char *parameter, double value);
/* Calls visit with each name that kdk_force_open can find, in alphabetical order, loading none. */
kdk_status kdk_force_list(void (*visit)(void *context, const char *name), void *context);
/* The installed folder of plugins. */
const char *kdk_force_folder(void);

/* Powers of length, time, mass and charge. This library knows no units: see <kickdrift/io.h> for those. */
typedef struct kdk_dimension {
    int length, time, mass, charge;
} kdk_dimension;

/* Reads a product of whole powers, such as "1", "L^3/T^2" or "M L/(Q T^2)". */
kdk_status kdk_dimension_parse(const char *text, kdk_dimension *dimension);
enum { KDK_DIMENSION_SIZE = 64 };
/* Writes one in that way, and returns text. */
char *kdk_dimension_format(char text[KDK_DIMENSION_SIZE], kdk_dimension dimension);
/* What the law declares for a parameter, "pattern_speed" included, and for an array of its tables. */
kdk_status kdk_force_parameter_dimension(const kdk_force *force, const char *name, kdk_dimension *dimension);
kdk_status kdk_force_array_dimension(const kdk_force *force, const char *name, kdk_dimension *dimension);
/* Scales the law's arguments by powers of two, each as its dimension says, to see that its value follows.
 * KDK_ERROR_PLUGIN if it does not, and KDK_ERROR_CONFLICT if the law declares too little to tell. `tables` is
 * NULL, or has data for each of its tables; NULL there is the law's own. */
kdk_status kdk_force_check_dimensions(const kdk_force *force, const kdk_data *const *tables);
/* A copy whose defaults, ranges and own tables are in other units, which `units` only names. `length` and
 * `time` are the force's present units, measured in those. */
kdk_status kdk_force_convert(kdk_force **converted, const kdk_force *force, const char *units, double length,
                             double time);

/* Adds the potential of point masses at x[body][3] to terms[radius][(degree + 1)²], as the force `multipole`
 * reads them. The degree is 0 to 15, and the radii are positive and rise. */
kdk_status kdk_expand(size_t count, const double *x, const double *gm, int degree, size_t radius_count,
                      const double *radii, double *terms);
/* Chooses radii for that, evenly in the logarithm: from one that holds a few of the bodies to beyond all. */
kdk_status kdk_expand_radii(size_t count, const double *x, size_t radius_count, double *radii);
/* Whether the masses lie so far to one side that the expansion is poor. Gives their centre[3] in any case. */
int kdk_expand_is_off_center(size_t count, const double *x, const double *gm, double *center);

/* ---- A system of bodies ---- */

typedef struct kdk_system kdk_system;

/* Bodies at rest at the origin at t = 0, with 1 to KDK_MAX_DIMENSION components and no force. Until a
 * method is named it is "verlet" if there is a dt, and else "adaptive". */
kdk_status kdk_system_create(kdk_system **system, size_t count, int dimension, kdk_precision precision);
/* An independent copy, with every setting but the observer. */
kdk_status kdk_system_copy(kdk_system **copy, const kdk_system *system);
/* NULL is allowed. */
void kdk_system_destroy(kdk_system *system);

size_t kdk_system_count(const kdk_system *system);
int kdk_system_dimension(const kdk_system *system);
kdk_precision kdk_system_precision(const kdk_system *system);

typedef enum kdk_body_status {
    KDK_BODY_OK = 0,
    KDK_BODY_NONFINITE = 1,
    KDK_BODY_ESCAPED = 2,
    KDK_BODY_COLLIDED = 3,
    KDK_BODY_UNCONVERGED = 4,
    KDK_BODY_WAITING = 5, /* its start has not come yet */
    KDK_BODY_STOPPED = 6, /* by kdk_system_stop_when */
    /* These three are doubts: the body goes on, and hashes as ok, but its orbit cannot be trusted. */
    KDK_BODY_ENCOUNTER = 7,  /* a fixed step took it close by a planet */
    KDK_BODY_UNRESOLVED = 8, /* its fixed step is too long, or its precision too low */
    KDK_BODY_OUTSIDE = 9,    /* it has left a force's table */
    /* The rest are a doubt of a body that has since escaped, collided or stopped, three for each. */
    KDK_BODY_STATUS_COUNT = 19
} kdk_body_status;

/* "ok", "nonfinite", "escaped", "collided", "unconverged", "waiting", "stopped", "encounter", "unresolved",
 * "outside", and from "escaped+encounter" to "stopped+outside"; NULL for any other number. */
const char *kdk_body_status_name(kdk_body_status status);

/* A status's doubt, and what it is without that. Either can be KDK_BODY_OK. */
static inline int kdk_body_doubt(int status)
{
    return status < KDK_BODY_ENCOUNTER ? KDK_BODY_OK : KDK_BODY_ENCOUNTER + (status - KDK_BODY_ENCOUNTER) % 3;
}

static inline int kdk_body_without_doubt(int status)
{
    static const int stops[] = {KDK_BODY_OK, KDK_BODY_ESCAPED, KDK_BODY_COLLIDED, KDK_BODY_STOPPED};
    return status < KDK_BODY_ENCOUNTER ? status : stops[(status - KDK_BODY_ENCOUNTER) / 3];
}

/* Per-body quantities. A vector has `dimension` values for each body, side by side; the rest have one. */
typedef enum kdk_field {
    /* These can be set. */
    KDK_POSITION = 0, /* vector */
    KDK_VELOCITY = 1, /* vector */
    KDK_TIME = 2,     /* for a stopped body, when it stopped */
    KDK_DT = 3,       /* after a run with a tolerance, the step that the body took */
    KDK_STATUS = 4,   /* a kdk_body_status; KDK_BODY_NONFINITE follows from the state and cannot be set */
    /* These are evaluated when asked for: the vectors in the system's lanes, the energies in float64. */
    KDK_ACCELERATION_FIELD = 5, /* vector: dv/dt */
    KDK_RATE_FIELD = 6,         /* vector: dx/dt */
    KDK_POTENTIAL_ENERGY = 7,   /* per unit mass */
    KDK_ENERGY = 8,             /* kinetic plus potential */
    /* These need kdk_system_track. */
    KDK_RMIN = 9,
    KDK_RMAX = 10,
    KDK_ZMAX = 11,
    KDK_ENERGY_DRIFT = 12,
    /* This needs step halving, or kdk_system_estimate_error. */
    KDK_ERROR_ESTIMATE = 13,
    /* This can be set: see kdk_system_set_end. NaN for a body that has none. */
    KDK_END_TIME = 14,
    /* Vectors, in the frame that turns with the forces: see kdk_system_set_frame. */
    KDK_TURNING_POSITION = 15,
    KDK_TURNING_VELOCITY = 16,
    /* These are evaluated in float64 when asked for. The first two are exact, and need each force's graph. */
    KDK_HESSIAN = 17,       /* −∂a[i]/∂x[j] at i · dimension + j: the potential's second derivatives */
    KDK_DENSITY = 18,       /* G·ρ, which is its trace over 4π */
    KDK_CIRCULAR_SPEED = 19 /* √(−x·a), or NaN where the pull is outward */
} kdk_field;

/* Writes and reads a field of the bodies first … first + count − 1. Values are rounded to the precision. */
kdk_status kdk_system_set(kdk_system *system, kdk_field field, size_t first, size_t count,
                          const double *values);
kdk_status kdk_system_get(kdk_system *system, kdk_field field, size_t first, size_t count, double *values);
/* One axis of KDK_POSITION or KDK_VELOCITY in the system's own memory: count floats, or doubles in float64,
 * to read and write between calls until the system is destroyed or gets more room. The axes are evenly
 * spaced. In compensated precision these are the high parts. Axis 0 of KDK_STATUS is count bytes, only to be
 * read, in which KDK_BODY_NONFINITE never shows: kdk_system_get reads that off the state. NULL for any other
 * field or axis. */
void *kdk_system_view(kdk_system *system, kdk_field field, int axis);
/* Promises, unless `keep` is 0, that nothing is written through views and that a callback force depends on
 * its arguments alone. kdk_system_step can then begin with the accelerations that the last call ended with.
 */
kdk_status kdk_system_keep_accelerations(kdk_system *system, int keep);

/* Drops bodies from the end, or appends some: at rest at the origin, at the time and with the dt of the first
 * moving body, and with 0 in every column. Past kdk_system_room it makes more, by half at least. */
kdk_status kdk_system_resize(kdk_system *system, size_t count);
/* Makes room for so many bodies in all, which moves the views. Room is never given back. */
kdk_status kdk_system_reserve(kdk_system *system, size_t room);
size_t kdk_system_room(const kdk_system *system);

typedef struct kdk_move {
    size_t from, to;
} kdk_move;

/* Removes bodies, which are listed in rising order, and moves the last ones into their places.
 * `moves` has room for `count`; it and `move_count` may be NULL. */
kdk_status kdk_system_remove(kdk_system *system, size_t count, const size_t *bodies, kdk_move *moves,
                             size_t *move_count);
/* Gives `to` the bodies, clocks, step counts and parameter values of `from`. They must be set up alike but
 * for the backend and threads, as a copy is. It allocates only if `to` lacks the room, or if only `from` has
 * had stopped bodies, or clocks or ends for each body. */
kdk_status kdk_system_copy_into(kdk_system *to, const kdk_system *from);

/* What the method, the tolerance and the tracked quantities add to each body's results. */
typedef enum kdk_output_kind {
    KDK_OUTPUT_LANE = 0,  /* has the system's precision */
    KDK_OUTPUT_TIME = 1,  /* a double in every precision */
    KDK_OUTPUT_COUNT = 2, /* a whole number */
    KDK_OUTPUT_BODY = 3   /* the index of a body, or −1 */
} kdk_output_kind;

/* Later releases may append members. */
typedef struct kdk_output {
    const char *name;
    kdk_output_kind kind;
    const char *dimension; /* as kdk_dimension_parse reads it, or "deg" */
} kdk_output;

/* In the order of an output file's columns; NULL past the last. It lasts until the system's settings change.
 */
const kdk_output *kdk_system_output(const kdk_system *system, size_t index);
/* The outputs of the setting "derivatives": those of each axis of x, of v, and then of an event's time, each
 * by all that was asked for. A crossing's row ends with them, in this order. See docs/derivatives.md. */
const kdk_output *kdk_system_derivative(const kdk_system *system, size_t index);
kdk_status kdk_system_get_output(const kdk_system *system, const char *name, size_t first, size_t count,
                                 double *values);

/* Fills a 3-D system with "disc" (orbits for `galaxy`), "cloud" (bound orbits for `kepler`, gm = 1) or
 * "plummer" (a sphere that holds itself together). Body i depends only on the seed and on first_index + i. */
kdk_status kdk_system_generate(kdk_system *system, const char *kind, uint64_t seed, uint64_t first_index);

/* Writes part of a named per-body column, which starts as zeros; and reads it. */
kdk_status kdk_system_set_column(kdk_system *system, const char *name, size_t first, size_t count,
                                 const double *values);
kdk_status kdk_system_get_column(const kdk_system *system, const char *name, size_t first, size_t count,
                                 double *values);

/* Appends a force with its default parameters. Forces are numbered from 0 and sum in that order. */
kdk_status kdk_system_add_force(kdk_system *system, const char *name_or_path);
/* The same for an open force, which you may then close. */
kdk_status kdk_system_attach_force(kdk_system *system, const kdk_force *force);
kdk_status kdk_system_remove_last_force(kdk_system *system);
/* Gives a parameter one value, or one per body from a column. */
kdk_status kdk_system_set_parameter(kdk_system *system, size_t force, const char *parameter, double value);
kdk_status kdk_system_bind_parameter(kdk_system *system, size_t force, const char *parameter,
                                     const char *column);

/* These three check and copy the data, and fail with KDK_ERROR_DATA: see docs/models.md. Copies of the system
 * share the tables. Stepping refuses a time that a table in time does not reach. */
/* Gives a law one of the tables that it declares. */
kdk_status kdk_system_set_table(kdk_system *system, size_t force, const char *name, const kdk_data *data);
/* Moves a force's centre along the path t, x, y, z. To turn it about z, set its parameter "pattern_speed". */
kdk_status kdk_system_set_center(kdk_system *system, size_t force, const kdk_data *path);
/* Has a parameter follow the array `name` against the array t, until it is set or bound. */
kdk_status kdk_system_follow_parameter(kdk_system *system, size_t force, const char *parameter,
                                       const kdk_data *data, const char *name);
/* Gives a force whose sources' paths are given, such as solar-system, one of the files that its descriptor
 * names; NULL takes it back. Its sources then stop the bodies that hit them: see docs/small-bodies.md. */
kdk_status kdk_system_set_file(kdk_system *system, size_t force, const char *name, const char *path);
/* Fills states[count][7] with x, v and gm of such a source, by its name or number, at each of the times. */
kdk_status kdk_system_locate(const kdk_system *system, const char *source, size_t count, const double *times,
                             double *states);
/* Refuses at once what stepping would refuse later: tables in time that do not last for so many more steps
 * or, if that number is negative, until t or each body's own end. */
kdk_status kdk_system_check_reach(const kdk_system *system, int64_t steps, double t);
/* Of the numbers in all of a force's tables, the same on every machine; 0 if it has none. */
uint64_t kdk_system_tables_checksum(const kdk_system *system, size_t force);

/* A setting, such as "tolerance" or "restitution". Later releases may append members. */
typedef struct kdk_setting {
    const char *key;
    /* "name" and "event" are text. A "number" is from the minimum to the maximum, and a "count" is whole too.
     * For that and for a "positive" one, 0 gives the default. A "switch" takes 1. */
    const char *kind;
    const char *value; /* what the help calls it, or its choices, as "a|b"; NULL for a switch */
    const char *help;
    const char *dimension; /* or NULL */
    const char *needs;     /* NULL, or the "key" or "key=value" of a job without which it has no effect */
    double minimum, maximum;
    int is_of_machine; /* it changes no bit, so a checkpoint does not keep it */
} kdk_setting;

/* NULL past the last. */
const kdk_setting *kdk_setting_at(size_t index);
/* Gives a setting the text, if it is of such a kind, and else the number, with NULL for the text. */
kdk_status kdk_system_configure(kdk_system *system, const char *key, double number, const char *text);

/* A name or alias from kdk_method_at. */
kdk_status kdk_system_set_method(kdk_system *system, const char *name);
/* "auto", "scalar", "avx2", "avx512" or "neon". */
kdk_status kdk_system_set_backend(kdk_system *system, const char *name);
/* The most threads to use, up to KDK_MAX_THREADS; 0 is kdk_default_threads(). */
kdk_status kdk_system_set_threads(kdk_system *system, int threads);
/* One time, or one step, for all bodies; KDK_TIME and KDK_DT give one per body. dt may be negative. */
kdk_status kdk_system_set_time(kdk_system *system, double t);
kdk_status kdk_system_set_dt(kdk_system *system, double dt);

/* The quantities that can be tracked, such as "rmin" and "lyapunov"; NULL past the last. */
const char *kdk_tracked_name(size_t index);
/* Follows one at every step from now on, as an output of that name; a second call starts it afresh.
 * "closest" names a source by its index, as in "closest:3". */
kdk_status kdk_system_track(kdk_system *system, const char *quantity);
/* Freezes a body where it gets further from the origin, or nearer to it, than radius. Sources of a force
 * between bodies pass stops and walls, with a warning. */
kdk_status kdk_system_stop_beyond(kdk_system *system, double radius);
kdk_status kdk_system_stop_within(kdk_system *system, double radius);
/* Freezes a body as collided within a source's own radius, which is in that column. The output "hit" names
 * the source. */
kdk_status kdk_system_stop_within_sources(kdk_system *system, const char *column);
/* Puts "periodic", "reflect" or "absorb" walls on one axis, or on KDK_ALL_AXES. An infinity leaves a side
 * open. */
kdk_status kdk_system_set_walls(kdk_system *system, int axis, double low, double high, const char *boundary);
/* The part, from 0 to 1, of its speed across a reflecting wall that a body keeps. */
kdk_status kdk_system_set_restitution(kdk_system *system, double restitution);

/* An event is "x=0" for any column of the state, or "./event.so:radius=2" for a plugin of KDK_EVENT, either
 * with ":up" or ":down" after it; or "pericenter" or "apocenter". NULL takes it back. See docs/events.md. */
/* Freezes a body at the event, as KDK_BODY_STOPPED. */
kdk_status kdk_system_stop_when(kdk_system *system, const char *event);
/* Keeps a crossing each time that a body passes the event. */
kdk_status kdk_system_set_section(kdk_system *system, const char *event);
/* The crossings since they were last cleared, by body and then in the order of the run: rows of
 * 2 + 2 × dimension values, which are the body's index, t, x and v; the section "approach:" adds the source's
 * number, the distance and the speed; and any derivatives come last. Valid until the system steps on. An
 * observer may call these two, and so bound their memory. */
kdk_status kdk_system_crossings(kdk_system *system, size_t *count, const double **rows);
void kdk_system_clear_crossings(kdk_system *system);
/* Has events and crossings in the "inertial" frame, or in the one "turning" with the forces' pattern speed.
 */
kdk_status kdk_system_set_frame(kdk_system *system, const char *frame);

/* With an adaptive method, which should be set first, this is the relative error allowed in one step; 0 is
 * the default, 1e-9, or 1e-6 in compensated precision. With a fixed step: from now on, stepping halves each
 * body's dt, at most `halvings` times (2 to 30; 0 is the default, 12), until its estimated relative error is
 * within tolerance. A tolerance of 0 turns this off. Each call that steps starts again from the dt that you
 * set, and one that is cancelled leaves the system where it was. */
kdk_status kdk_system_set_tolerance(kdk_system *system, double tolerance, int halvings);

/* These three are for adaptive methods, with which dt is optional and gives only the size of a first step. */

int kdk_system_is_adaptive(const kdk_system *system);
/* No step is longer than `longest`, and a body that has taken `most` steps in all is KDK_BODY_UNCONVERGED.
 * 0 gives the default: any length, and a million steps. */
kdk_status kdk_system_limit_steps(kdk_system *system, double longest, int64_t most);
/* From the next step on, a second run with a tighter tolerance follows this one, and each call that steps to
 * a time leaves their relative distance in KDK_ERROR_ESTIMATE. It starts afresh for a body that is set; call
 * this again after you write through a view. */
kdk_status kdk_system_estimate_error(kdk_system *system);

/* Says where the run will end, which makes adaptive samples several times cheaper; NaN takes that back, and
 * KDK_END_TIME gives an end to each body. No body then passes its end, and one whose time is still to come is
 * KDK_BODY_WAITING. direction is 1 or −1 for a run forward or back, or 0 to let each body go toward its end.
 */
kdk_status kdk_system_set_end(kdk_system *system, double t, int direction);

/* Checks that the settings fit together, and reserves memory. Stepping does this itself. */
kdk_status kdk_system_prepare(kdk_system *system);
/* Fails with KDK_ERROR_RANGE if float32 gets the present acceleration of a body wrong. */
kdk_status kdk_system_check_range(kdk_system *system);

/* Doubts about input that is legal, from the two calls above and from stepping: each once, in the order in
 * which they arose, and NULL past the last. Valid until the system is destroyed. */
const char *kdk_system_warning(const kdk_system *system, size_t index);

/* Takes a number of steps. Only this call does not look for bodies that are unresolved. */
kdk_status kdk_system_step(kdk_system *system, int64_t steps);
/* Steps to time t, ending with one shorter step unless t is a whole number of steps away. */
kdk_status kdk_system_step_to(kdk_system *system, double t);
/* Steps each body to the end that it was given. */
kdk_status kdk_system_step_to_end(kdk_system *system);
/* Takes the whole steps that do not pass t, then gives a copy that has gone on to t, for you to destroy.
 * The run keeps the bits that it would have had without the sample. */
kdk_status kdk_system_sample(kdk_system *system, double t, kdk_system **sample);
/* Moves such a copy on to a later time, which is far cheaper than a new one. Neither the copy nor the
 * system's settings or bodies may have been changed since. */
kdk_status kdk_system_sample_again(kdk_system *system, double t, kdk_system *sample);

/* A frame is count × dimension values: floats in float32, and doubles otherwise.
 * Gives the bytes that x or v needs for so many frames, and fails if the two would not fit in memory. */
kdk_status kdk_system_record_size(const kdk_system *system, size_t frames, size_t *bytes);
/* Takes steps, recording the start and every `every`th step: steps / every + 1 times and frames.
 * Any of the three arrays may be NULL. */
kdk_status kdk_system_record(kdk_system *system, int64_t steps, int64_t every, double *times, void *x,
                             void *v);
/* Records a frame at each of the times, which are in the order of the run, as kdk_system_sample does. */
kdk_status kdk_system_record_at(kdk_system *system, size_t frames, const double *times, void *x, void *v);

/* Called on the stepping thread every few tenths of a second, when all bodies are between steps, with the
 * part of the call that is done. It may read the system but not change it. A result other than 0 cancels. */
typedef int kdk_observer(void *context, double fraction);
/* NULL removes the observer. */
void kdk_system_observe(kdk_system *system, kdk_observer *observer, void *context);
/* Makes the running call that steps, or else the next one, return KDK_CANCELLED soon.
 * This alone may be called from any thread, or from a signal handler. */
void kdk_system_cancel(kdk_system *system);

/* The time of the bodies that have not stopped, or NaN if it differs between them. */
double kdk_system_time(const kdk_system *system);
/* The steps taken since the system was created, or −1 if bodies were given different numbers of them. */
int64_t kdk_system_steps(const kdk_system *system);
/* The work done since it was created: one for each step of each body. */
double kdk_system_body_steps(const kdk_system *system);
/* The method's name, without aliases. */
const char *kdk_system_method(const kdk_system *system);
/* The system's backend, and the one that a force runs on: narrower if its plugin lacks the system's. */
const char *kdk_system_backend(const kdk_system *system);
const char *kdk_system_force_backend(const kdk_system *system, size_t force);
/* The most threads that have stepped the system at once. */
int kdk_system_threads(const kdk_system *system);
/* Whether the forces are the rates of a first-order system, which has positions only. */
int kdk_system_is_first_order(const kdk_system *system);
/* Whether a force reads the time, moves, turns or changes. */
int kdk_system_reads_time(const kdk_system *system);
/* Whether the laws keep each body's KDK_ENERGY constant, so that its change measures the error. */
int kdk_system_conserves_energy(const kdk_system *system);
/* The total energy of the bodies that are sources of a force, with their strengths as masses.
 * Fails with KDK_ERROR_CONFLICT unless there is such a force and the laws conserve that total. */
kdk_status kdk_system_source_energy(kdk_system *system, double *energy);

/* A hash of every body's index, state bits and status. */
uint64_t kdk_system_digest(const kdk_system *system);
/* The part of some bodies, numbered from first_index. Parts add up, mod 2⁶⁴, to the digest of the whole. */
kdk_status kdk_system_digest_part(const kdk_system *system, size_t first, size_t count, uint64_t first_index,
                                  uint64_t *part);

/* A body's record holds all that stepping changes: state, low parts, status, clock and outputs.
 * Restored into a system with the same settings, on any machine and with any later release, records
 * continue the run with the same bits. The size is in bytes, and depends only on the settings. */
size_t kdk_system_saved_size(const kdk_system *system);
kdk_status kdk_system_save(const kdk_system *system, size_t first, size_t count, void *records);
kdk_status kdk_system_restore(kdk_system *system, size_t first, size_t count, const void *records);
/* One line with the records' version and the arrays in them, to store beside them. Valid until the next such
 * call on the system. */
const char *kdk_system_saved_layout(kdk_system *system);
/* Restores `size` bytes of records, and refuses those that were saved with other settings. layout is NULL for
 * records that have none, as those of release 1.0. */
kdk_status kdk_system_restore_from(kdk_system *system, const char *layout, size_t first, size_t count,
                                   const void *records, size_t size);

/* ---- Orbital elements: see docs/planetary-systems.md. KDK_ERROR_DATA if they describe no orbit. ---- */

typedef struct kdk_elements {
    double a, e;                          /* a is negative for a hyperbola, or 0 to go by q */
    double inc, node, peri, mean_anomaly; /* in degrees */
    double q;                             /* the distance of the pericentre */
    double elapsed;                       /* the time since the body had that mean anomaly */
} kdk_elements;

/* x[body][3] and v[body][3] are relative to a mass of gm[body]. A failure may leave some of them written. */
kdk_status kdk_elements_to_states(size_t count, const kdk_elements *orbits, const double *gm, double *x,
                                  double *v);
kdk_status kdk_states_to_elements(size_t count, const double *x, const double *v, const double *gm,
                                  kdk_elements *orbits);

/* These two need the system's forces first. Bodies orbit the centre of `kepler` or `j2`, or else the first
 * source of `gravity`. */
/* Sets the positions and velocities of bodies, about that as it is at each body's time. */
kdk_status kdk_system_set_elements(kdk_system *system, size_t first, size_t count,
                                   const kdk_elements *orbits);
/* Adds the outputs a, e, inc, node, peri and mean_anomaly. They cost nothing until they are read. */
kdk_status kdk_system_add_elements(kdk_system *system);

enum { KDK_ALL_AXES = -1, KDK_MAX_THREADS = 1024 };

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
