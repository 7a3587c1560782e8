/* What `check` and `verify` are made of. */
#pragma once

#include "cli/commands/commands.h"

/* ---- verdict.c ---- */

enum mark { FAILS, HOLDS, REMARK };

__attribute__((format(printf, 3, 4))) void print_line(enum mark mark, const char *name, const char *format,
                                                      ...);
#define verdict(holds, ...) print_line((holds) ? HOLDS : FAILS, __VA_ARGS__)
#define remark(...) print_line(REMARK, __VA_ARGS__)
/* So far. */
int failed_checks(void);

/* ---- sample_tables.c ---- */

/* The most forms that a table of the force has, and at least 1. */
int count_forms(const kdk_force *force);
/* NULL for a table that the plugin brings, and past the last. Valid until the next call with this index. */
const kdk_data *sample_table(const kdk_force *force, size_t index, int form);
/* Gives force number `index` each table that its plugin does not bring, in that form or else in its last. */
bool set_sample_tables(kdk_system *system, size_t index, const kdk_force *force, int form);

/* ---- trial.c ---- */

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

/* Holds a plugin of KDK_EVENT to the bit contract. */
void check_event(const kdk_force *event);
/* Draws the energy drift, the order lines and the orbit of the properties. */
bool plot_properties(const char *file);
