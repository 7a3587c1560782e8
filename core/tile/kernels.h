/* The library's own arithmetic on rows, for one backend and width. Rows are padded unless stated. */
#pragma once

#include "core/tile/digest.h"
#include "core/tile/ephemeris.h"
#include "core/tile/interpolant.h"
#include "core/tile/placement.h"
#include "core/tree/tree.h"

/* Rows with a value for each source: see encounters.c. */
typedef struct {
    size_t count, star;
    const void *const *x, *v[3], *reaches2[3];
    const double *dt;
} planet_view;

/* How near to a planet is an encounter; and the heaviest source that is one, in its star's masses. */
#define HILL_RADII 3
#define HEAVIEST_PLANET 0.02

/* See member_encounters.h. */
typedef struct {
    int members;
    bool is_heliocentric, is_repeated;
    kdk_operand dt;
} member_view;

/* What add_magnetic takes, or the changes of those. */
typedef struct {
    void *const *a, *const *v, *const *rate, *const *b;
} rotation_rows;

enum { HILL_REACH, ROUGH_REACH };

typedef struct {
    size_t lanes;
    /* Once or twice sum += rate·coefficient, compensated if low is not NULL. */
    void (*accumulate)(size_t count, void *sum, void *low, const void *rate, kdk_operand coefficient,
                       uint32_t times);
    /* For coefficients that all bodies share. */
    void (*kick_and_drift)(size_t count, void *x, void *v, const void *a, kdk_operand kick, uint32_t kicks,
                           kdk_operand drift);
    /* Takes one step's accelerations into the rows of ROUGHNESS; and forgets the last where a body jumped. */
    void (*add_roughness)(size_t count, int dimension, void *const *rows, void *const *a);
    void (*forget_last_a)(size_t count, void *const *rows, const void *jumped);
    /* out = base + rate·coefficient; base may be NULL. */
    void (*combine)(size_t count, void *out, const void *base, const void *rate, kdk_operand coefficient);
    /* Adds to a the magnetic force, as Boris's rotation over a kick of h averages it. h = 0 gives v × b.
     * `rate` is NULL, or dx/dt under a kinetic rule. */
    void (*add_magnetic)(size_t count, int dimension, void *const *a, void *const *v, void *const *rate,
                         void *const *b, kdk_operand h);
    /* Adds to changes.a the change of what that adds. */
    void (*vary_magnetic)(size_t count, int dimension, rotation_rows values, rotation_rows changes,
                          kdk_operand h);
    /* out = first + the products of so many pairs of rows; first may be NULL. */
    void (*sum_products)(size_t count, void *out, const void *first, const void *const *pairs,
                         size_t products);
    void (*add_kinetic_energy)(size_t count, int dimension, void *energy, void *const *v);
    void (*narrow)(size_t count, void *out, const double *values);
    void (*fill)(size_t count, void *out, double value);
    /* out = row − origin, which is in doubles. */
    void (*subtract)(size_t count, void *out, const void *row, kdk_operand origin);
    /* The same for one lane value. */
    void (*subtract_one)(size_t count, void *out, const void *row, const void *origin);
    void (*copy)(size_t count, void *to, const void *from);
    void (*mark_encounters)(const kdk_tile *bodies, const planet_view *planets);
    void (*mark_members)(const kdk_tile *bodies, const member_view *view);
    /* Lists the lanes whose value is not 0, and gives their number. */
    size_t (*list_nonzero)(size_t count, const void *row, size_t *lanes);
    void (*canonicalize_nans)(size_t first, size_t count, void *const *rows, size_t row_count);
    /* v += a·(fraction·dt), then x += v·dt unless x is NULL, on elements first to last of unpadded arrays. */
    void (*step_arrays)(size_t first, size_t last, void *x, void *v, const void *a, kdk_operand dt,
                        double fraction);
    /* Puts the state at a fraction of the interpolant into `state`, and dx/dt into `rate` unless that is
     * NULL. A lane whose fraction is NaN gets the state in `otherwise`, and keeps its rate. */
    void (*interpolate)(size_t count, const interpolant *path, const void *fraction, void *const *otherwise,
                        void *const *state, void *const *rate);
    const kdk_kernels *interpreter;
    const placement_kernels *placement;
    const digest_kernels *digest;
    ephemeris_kernel *read_ephemeris; /* this backend's in float64 */
    const tree_kernels *tree;         /* NULL on a GPU and in WebAssembly */
} row_kernels;
