#include "ephemeris.h"

#include "core/base/memory.h"
#include "core/base/values.h"

#include <stdlib.h>

/* That many pieces of few sources stay in the L2 cache. */
enum { MOST_PIECES = 512, FEWEST_PIECES = 8, DOUBLES_IN_VECTOR = 8 };

ephemeris *kdki_ephemeris_create(size_t sources)
{
    ephemeris *made = calloc(1, sizeof *made);
    if (!made) return NULL;
    made->sources = sources;
    made->stride = round_up(3 * sources, DOUBLES_IN_VECTOR);
    made->room = larger(MOST_PIECES * SOURCES_IN_QUERY / larger(sources, SOURCES_IN_QUERY), FEWEST_PIECES);
    made->starts = kdki_array_create(made->room + 1, sizeof(double));
    made->rates = kdki_array_create(made->room, sizeof(double));
    made->terms =
        kdki_array_create(made->room * PIECE_TERMS * made->stride + DOUBLES_IN_VECTOR, sizeof(double));
    if (made->starts && made->rates && made->terms) return made;
    kdki_ephemeris_destroy(made);
    return NULL;
}

void kdki_ephemeris_destroy(ephemeris *orbits)
{
    if (!orbits) return;
    kdki_array_destroy(orbits->starts);
    kdki_array_destroy(orbits->rates);
    kdki_array_destroy(orbits->terms);
    free(orbits);
}

static double *open_piece(ephemeris *orbits, double from, double to, double dt)
{
    const size_t piece = orbits->count++;
    orbits->last = (double)piece;
    orbits->direction = dt < 0 ? -1 : 1;
    orbits->starts[piece] = from * orbits->direction;
    orbits->starts[piece + 1] = to * orbits->direction;
    orbits->rates[piece] = 2 / dt;
    return orbits->terms + piece * PIECE_TERMS * orbits->stride;
}

/* start + θ·P(s), with θ = (s + 1) / 2. */
static void put_terms(double *terms, size_t stride, double start, const double p[INTERPOLANT_TERMS])
{
    terms[0] = start + 0.5 * p[0];
    for (size_t k = 1; k < PIECE_TERMS; k++)
        terms[k * stride] = 0.5 * (p[k - 1] + (k < INTERPOLANT_TERMS ? p[k] : 0));
}

void kdki_append_interpolant(ephemeris *orbits, const interpolant *path, size_t width, double from, double to)
{
    double *terms = open_piece(orbits, from, to, value_at(path->dt, 0, width));
    for (size_t source = 0; source < orbits->sources; source++) {
        for (int axis = 0; axis < path->dimension; axis++) {
            double p[INTERPOLANT_TERMS], start = value_at(path->start[axis], source, width);
            if (path->compensated) start += value_at(path->start[2 * path->dimension + axis], source, width);
            for (int k = 0; k < INTERPOLANT_TERMS; k++)
                p[k] = value_at(path->terms[axis * INTERPOLANT_TERMS + k], source, width);
            put_terms(terms + 3 * source + axis, orbits->stride, start, p);
        }
    }
}

void kdki_append_cubic(ephemeris *orbits, void *const *const x[2], void *const *const rate[2], int dimension,
                       size_t width, double from, double dt)
{
    double *terms = open_piece(orbits, from, from + dt, dt);
    for (size_t source = 0; source < orbits->sources; source++) {
        for (int axis = 0; axis < dimension; axis++) {
            const double start = value_at(x[0][axis], source, width);
            const double first = dt * value_at(rate[0][axis], source, width),
                         last = dt * value_at(rate[1][axis], source, width);
            const double rise = x[0] == x[1] ? first : value_at(x[1][axis], source, width) - start;
            const double cubic = (first + last) - 2 * rise, square = (rise - first) - cubic;
            const double p[INTERPOLANT_TERMS] = {first + 0.5 * square + 0.25 * cubic, 0.5 * (square + cubic),
                                                 0.25 * cubic};
            put_terms(terms + 3 * source + axis, orbits->stride, start, p);
        }
    }
}
