/* Textbook properties of the methods, measured in float32. Errors and energies are evaluated in double. */
#pragma once

#include <kickdrift.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX_FIGURES = 10 };

/* What the properties are run with. A property's name starts with the textbook's method. */
typedef struct {
    const char *backend;
    const char *first_order, *second_order; /* the methods in place of symplectic-euler and verlet */
    double omega, dt;                       /* of the springs */
    /* NULL, or what gives a system's path in place of kdk_system_record: a browser's GPU. */
    bool (*record)(kdk_system *system, int steps, float *x, float *v);
} conditions;

/* A period of 1, in 100 steps. */
conditions textbook_conditions(const char *backend);

typedef struct {
    bool holds;
    int count;
    double figures[MAX_FIGURES];
} measurement;

typedef struct {
    const char *name, *figure, *bound;
    /* A library error is recorded as a failure (see report.h), and the property then does not hold. */
    measurement (*measure)(const conditions *given);
} property;

/* NULL past the last. */
const property *property_at(size_t index);

/* The runs behind the properties, for pictures. */

enum { ORDER_LEVELS = 5, MAX_PATH_STEPS = 20000 };

typedef struct {
    float x[3 * (MAX_PATH_STEPS + 1)], v[3 * (MAX_PATH_STEPS + 1)];
} path;

/* Errors after 0.3 periods of springs with the steps 2·dt, dt, dt/2, …, stepped as one batch. */
bool spring_errors(const conditions *given, const char *method, double errors[ORDER_LEVELS]);
/* One spring, and its E/E₀ − 1 at a step. */
const path *spring_path(const conditions *given, const char *method, int steps);
double spring_energy_error(const conditions *given, const path *spring, int step);
/* A circular orbit in the plane, with 200 Verlet steps a turn. */
const path *orbit_path(const conditions *given, int steps);
