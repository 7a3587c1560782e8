/* Textbook properties of the methods, measured in float32. Errors and energies are evaluated in double. */
#ifndef CLI_PROOFS_H
#define CLI_PROOFS_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_FIGURES = 10 };

typedef struct {
    bool holds;
    int count;
    double figures[MAX_FIGURES];
} finding;

typedef struct {
    const char *name, *figure, *bound;
    /* A library error is recorded as a failure (see report.h), and the property then does not hold. */
    finding (*measure)(const char *backend);
} proof;

/* NULL past the last. */
const proof *proof_at(size_t index);

/* The runs behind the proofs, for pictures. */

enum { ORDER_LEVELS = 5, MAX_PATH_STEPS = 20000 };

typedef struct {
    float x[3 * (MAX_PATH_STEPS + 1)], v[3 * (MAX_PATH_STEPS + 1)];
} path;

/* Errors at t = 0.3 of the springs with dt = 1/50, 1/100, …, stepped as one batch. */
bool spring_errors(const char *backend, const char *method, double errors[ORDER_LEVELS]);
/* One spring with dt = 0.01, and its E/E₀ − 1 at a step. */
const path *spring_path(const char *backend, const char *method, int steps);
double spring_energy_error(const path *spring, int step);
/* A circular orbit in the plane, with 200 Verlet steps a turn. */
const path *orbit_path(const char *backend, int steps);

#endif
