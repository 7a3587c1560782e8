#ifndef KICKDRIFT_METHODS_H
#define KICKDRIFT_METHODS_H

#include "error.h"

enum { MAX_STAGES = 16 };

typedef enum {
    KICK_FIRST,  /* kicks and drifts alternate, as listed */
    DRIFT_FIRST, /* likewise */
    COMPOSITION, /* Verlet steps, whose lengths are the drifts */
    RUNGE_KUTTA  /* the kicks are the weights; each stage starts one drift along the slope before it */
} method_form;

enum {
    SYMMETRIC =
        1 << 0, /* each list stops short of its middle, which completes the sum to 1, and is mirrored */
    TAKES_VELOCITY = 1 << 1, /* keeps its order with a force that reads v */
    TAKES_FIELDS = 1 << 2,
    NEEDS_PLAIN_DRIFT = 1 << 3 /* loses its order under a kinetic rule */
};

typedef struct {
    kdk_method_info info;
    method_form form;
    unsigned traits;
    int kick_count, drift_count;
    double kicks[MAX_STAGES], drifts[MAX_STAGES];
} method;

/* A method written out: each kick's and drift's weight, and its time, as shares of a step. */
typedef struct {
    int count;
    double weight[MAX_STAGES], time[MAX_STAGES];
} sequence;

typedef struct {
    const method *method;
    sequence kicks, drifts;
} scheme;

const method *kdki_method_at(size_t index);
kdk_status kdki_find_method(const char *name, const method **found);
void kdki_write_out(const method *method, scheme *out);
/* The kicks, then the drifts, then dt itself: each times dt, ready to be rounded to the lane's width. */
void kdki_scale_scheme(const scheme *scheme, double dt, bool compensated, double *coefficients);

enum { MAX_COEFFICIENTS = 2 * MAX_STAGES + 1 };

static inline int coefficient_count(const scheme *scheme)
{
    return scheme->kicks.count + scheme->drifts.count + 1;
}

#endif
