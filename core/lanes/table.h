/* The library's own lane kernels, for one backend and width. Arrays are padded unless stated. */
#ifndef KICKDRIFT_LANE_TABLE_H
#define KICKDRIFT_LANE_TABLE_H

#include <kickdrift/plugin.h>
#include <stdbool.h>

/* Tracked quantities. Radii are kept squared, and a negative value has not been started. */
enum { TRACK_RMIN2, TRACK_RMAX2, TRACK_ZMAX, TRACK_ENERGY_DRIFT, TRACK_ENERGY_START, TRACK_COUNT };
enum { LAST_R2, LAST_R2_RATE, LAST_Z, LAST_Z_RATE, LAST_COUNT };

typedef struct {
    size_t count;
    int dimension;
    void *const *x, *const *rate;
    void *const *tracked; /* NULL where off */
    void *const *last;    /* values at the step before */
    kdk_operand dt;
    bool starting; /* there is no step before */
} extremes;

typedef enum { NO_WALL, WALL_PERIODIC, WALL_REFLECT } wall_kind;

typedef struct {
    wall_kind kind;
    double low, high;
} wall;

/* One axis of the state. The low parts are NULL unless it is compensated. */
typedef struct {
    void *x, *v, *x_low, *v_low;
} axis_rows;

typedef struct {
    size_t lane;
    bool beyond;
} stop_hit;

typedef struct {
    size_t lanes;
    /* Once or twice sum += rate·coefficient, compensated if low is not NULL. */
    void (*accumulate)(size_t count, void *sum, void *low, const void *rate, kdk_operand coefficient,
                       uint32_t times);
    /* out = base + rate·coefficient; base may be NULL. */
    void (*combine)(size_t count, void *out, const void *base, const void *rate, kdk_operand coefficient);
    /* Adds to a the magnetic force, as Boris's rotation over a kick of h averages it. h = 0 gives v × b. */
    void (*add_magnetic)(size_t count, int dimension, void *const *a, void *const *v, void *const *b,
                         kdk_operand h);
    void (*add_kinetic_energy)(size_t count, int dimension, void *energy, void *const *v);
    void (*narrow)(size_t count, void *out, const double *values);
    void (*canonicalize_nans)(size_t first, size_t count, void *const *rows, size_t row_count);
    /* v += a·(share·dt), then x += v·dt unless x is NULL, on elements first to last of unpadded arrays. */
    void (*step_arrays)(size_t first, size_t last, void *x, void *v, const void *a, kdk_operand dt,
                        double share);

    void (*track_extremes)(const extremes *tile);
    void (*track_energy)(size_t count, void *const *tracked, const void *energy);
    /* Lists the lanes outside inner ≤ r ≤ outer, in order, and returns how many there are. */
    size_t (*find_stopped)(size_t count, int dimension, void *const *x, double inner, double outer,
                           stop_hit *hits);
    void (*apply_wall)(size_t count, axis_rows rows, wall limits);
} lane_kernels;

#endif
