/* What libkickdrift-io needs of libkickdrift beyond its API. It is not installed, and any release may change
 * it. */
#ifndef KICKDRIFT_PRIVATE_H
#define KICKDRIFT_PRIVATE_H

#include <kickdrift.h>

#pragma GCC visibility push(default)

#define KDK_NO_SOURCE SIZE_MAX
/* What a body orbits: KDK_NO_SOURCE for the centre of `kepler` or `j2`, or else the first source of `gravity`
 * that it feels. gm is NaN if that centre has one for each body. */
kdk_status kdk_system_primary(const kdk_system *system, size_t body, size_t *source, double *gm);
enum { KDK_MAX_MEMBERS = 16 }; /* of a system in an ensemble */
/* Says, before the setting "systems", how large they are on any rank. */
void kdk_system_expect_members(kdk_system *system, int most);
/* The sources whose paths are given, or NULL. Valid until the system's forces change. */
const kdk_paths *kdk_system_paths(const kdk_system *system);
/* Says when a body stopped. Unlike KDK_TIME, that gives it no clock of its own. Others are left alone. */
void kdk_system_date_stop(kdk_system *system, size_t body, double t);
/* Marks the bodies that lie outside a table now, as a step would. */
kdk_status kdk_system_mark_outside(kdk_system *system);

/* Processes that each hold the whole of one system, and divide the walks of its tree. The functions are those
 * of kdk_ranks. */
typedef struct {
    size_t count, index;
    void *context;
    int (*sum)(void *context, uint64_t *values, int count);
    int (*max)(void *context, double *values, int count);
} kdk_sharing;
/* From now on all of them make the same calls that step. A count of 0 ends that. Copies share nothing. */
void kdk_system_share(kdk_system *system, kdk_sharing sharing);
#define KDK_TREE_LAW "tree-gravity"

/* Of the plugin's path that an event starts with, before any parameters and direction; 0 for NULL or no
 * plugin. Nothing else decides what an event loads. */
size_t kdk_event_path_length(const char *event);

/* The number of values in a row of kdk_system_crossings. */
size_t kdk_system_crossing_size(const kdk_system *system);
/* Whether an event, which may be NULL, is a list of close approaches. */
#define KDK_APPROACH "approach:"
static inline int kdk_is_approach(const char *event)
{
    return event && __builtin_strncmp(event, KDK_APPROACH, sizeof KDK_APPROACH - 1) == 0;
}

/* For the calling thread, the backend "gpu" is then that one of the machine's devices, counted round. */
void kdk_set_device_turn(size_t rank_on_machine);
/* While a device builds a kernel, another thread calls this every two seconds, and then once with 0. */
typedef void kdk_build_observer(const char *device, int seconds);
void kdk_observe_builds(kdk_build_observer *observer);

/* Why float32 cannot do a job. Of two causes, the later one is given. */
typedef enum {
    KDK_NO_SHORTFALL,
    KDK_ROUNDS_MOTION_AWAY,
    KDK_OUT_OF_RANGE,
    KDK_FEIGNS_CHAOS,
    KDK_HIDES_ERRORS
} kdk_shortfall;

/* A run has so many steps, or else lasts so long. `bodies` counts those of all ranks. */
kdk_status kdk_system_find_shortfall(kdk_system *system, double steps, double duration, double bodies,
                                     kdk_shortfall *found);
/* After such a run, marks the bodies that its precision has failed. NaN is all the system's steps so far. */
kdk_status kdk_system_mark_shortfalls(kdk_system *system, double steps, double duration);

/* Makes all calls that step into one run, kdk_system_step too, whose bodies only kdk_system_check_resolution
 * marks as unresolved. Records then hold what that needs. `steps` is the run's length: NaN if it is unknown,
 * and 0 if it is resumed. Call it once the system is set up, and before records are restored. */
kdk_status kdk_system_review(kdk_system *system, int on, double steps);
/* `energies` are each body's at the start of the run, or NULL unless the laws conserve them. */
kdk_status kdk_system_check_resolution(kdk_system *system, const double *energies);

/* A copy of a force that runs its graph in the interpreter, in place of its compiled kernels. */
kdk_status kdk_force_interpret(kdk_force **copy, const kdk_force *force);
/* A formula's force as the C source of a law with the same bits. The caller frees it, with free. */
kdk_status kdk_force_source(const kdk_force *force, char **source);

#pragma GCC visibility pop
#endif
