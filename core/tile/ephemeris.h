/* The sources' motion over a run of their steps: a polynomial piece for each step. */
#pragma once

#include "core/base/error.h"
#include "core/tile/interpolant.h"

enum { PIECE_TERMS = INTERPOLANT_TERMS + 1, SOURCES_IN_QUERY = 8 };

/* A piece is in s, which goes from −1 to 1. Each of its terms has x, y and z of one source after another. */
typedef struct {
    size_t sources, stride;
    size_t count, room;
    double direction, last; /* the second is the piece last written */
    double *starts;         /* times the direction, so that they rise; the last is the end */
    double *rates;          /* ds/dt */
    double *terms;
} ephemeris;

/* Where some of the sources are at the time of each lane. */
typedef struct {
    size_t lanes, first, sources; /* at most SOURCES_IN_QUERY, or one for velocities */
    kdk_operand time;
    double *pieces;              /* in which each lane was last found, or with a shared time the first */
    bool stays;                  /* in that piece */
    double *const *x, *const *v; /* three rows for each source; v may be NULL */
    struct kdk_recorder *recorder;
} source_query;

typedef void ephemeris_kernel(const ephemeris *orbits, const source_query *wanted);

/* Its room depends on the number of sources alone. NULL without memory. */
ephemeris *kdki_ephemeris_create(size_t sources);
void kdki_ephemeris_destroy(ephemeris *orbits);

/* Both append a step of the sources' lanes, whose values have that width. */
void kdki_append_interpolant(ephemeris *orbits, const interpolant *path, size_t width, double from,
                             double to);
/* The cubic through both ends; or the line from the start, if they are the same rows. */
void kdki_append_cubic(ephemeris *orbits, void *const *const x[2], void *const *const rate[2], int dimension,
                       size_t width, double from, double dt);

static inline double start_of_piece(const ephemeris *orbits, size_t piece)
{
    return orbits->starts[piece] * orbits->direction;
}
