/* Runs any law on a fixed set of bodies, arranged in different ways, so that the outcomes can be compared.
 */
#ifndef CLI_TRIAL_H
#define CLI_TRIAL_H

#include <kickdrift.h>
#include <stdbool.h>

/* Under a pair law the first SOURCE_COUNT of the set are the sources, and take part in every trial. */
enum { BODY_COUNT = 100, SOURCE_COUNT = 19 };

typedef struct {
    const kdk_force *force;
    const char *backend, *method;
    kdk_precision precision;
    int dimension;
    size_t first, end;   /* the part of the set to use */
    bool per_body;       /* parameters from columns */
    bool bad_neighbours; /* huge, infinite and NaN bodies among them */
    bool twice;          /* the force is added to itself */
    int shifted_axis;    /* the law's argument on this axis is moved by `shift` */
    double shift;
    int form;         /* of the law's tables */
    bool *is_inexact; /* unless NULL, is set if the run warns that it is outside the bit contract */
} trial;

typedef struct {
    double slope[KDK_MAX_DIMENSION]; /* the law's value at the start */
    double potential;
    double x[KDK_MAX_DIMENSION], v[KDK_MAX_DIMENSION], energy_drift; /* after a few steps */
} outcome;

/* The whole set, on the scalar backend, with a method and dimension that suit the law. */
trial plain_trial(const kdk_force *force, kdk_precision precision);
/* Fills the outcomes of the bodies that took part, at their places in the set. */
bool run_trial(trial setup, outcome *outcomes);
/* Body-steps a second on one thread, or 0 after a failure. */
double time_trial(trial setup);

static inline bool has_potential(const kdk_plugin *law)
{
    return law->kernels[0]->potential && law->kind != KDK_LAW_RATE;
}

#endif
