/* Reads an ephemeris. Each lane has its own piece, so a vector holds several sources at one lane's time. */
#include "core/base/lane_source.h"
#include "core/tile/ephemeris.h"

#include <kickdrift/lookup.h>

/* Float32 lanes use this one too. */
#if KDK_WIDTH == 8

#ifdef KDK_RECORDS
#define TERM(terms, i) (terms)[i]
#else
#define TERM kdk_load
#endif

KDK_INLINE kdk_real value_of(kdk_place terms, size_t stride, kdk_real s)
{
    kdk_real sum = TERM(terms, (PIECE_TERMS - 1) * stride);
#pragma GCC unroll 8
    for (size_t k = PIECE_TERMS - 1; k-- > 0;) sum = kdk_fma(sum, s, TERM(terms, k * stride));
    return sum;
}

KDK_INLINE kdk_real slope_of(kdk_place terms, size_t stride, kdk_real s)
{
    kdk_real sum = kdk_splat(0);
#pragma GCC unroll 8
    for (size_t k = PIECE_TERMS - 1; k > 0; k--) sum = kdk_fma(sum, s, (double)k * TERM(terms, k * stride));
    return sum;
}

ephemeris_kernel VARIANT(kdki_read_ephemeris);

#ifdef KDK_RECORDS
/* A thread finds its piece by bisection. */
void VARIANT(kdki_read_ephemeris)(const ephemeris *orbits, const source_query *wanted)
{
    kdk_recorder *const before = kdk_recording; /* which is none if the other width is being recorded */
    kdk_recording = wanted->recorder;
    const kdk_wide t = kdk_operand_wide(wanted->time, 0, true), direction = load_wide(&orbits->direction, 0);
    const kdk_index last = KDK_INDEX(load_wide(&orbits->last, 0));
    const kdk_place starts = orbits->starts;
    kdk_index piece = wanted->stays ? KDK_INDEX(load_wide(wanted->pieces, 0)) : 0;
    for (size_t hop = 1 << (31 - __builtin_clz(orbits->room - 1)); !wanted->stays && hop > 0; hop /= 2) {
        const kdk_index next = kdk_pick(piece + hop < last, piece + hop, last);
        piece = kdk_pick(t * direction >= (starts + next)[0], next, piece);
    }
    const kdk_wide rate = (kdk_place(orbits->rates) + piece)[0],
                   s = (t - (starts + piece)[0] * direction) * rate - 1;
    for (size_t row = 0; row < 3 * wanted->sources; row++) {
        const kdk_place terms =
            kdk_place(orbits->terms + 3 * wanted->first + row) + piece * (PIECE_TERMS * orbits->stride);
        kdk_store(wanted->x[row], 0, value_of(terms, orbits->stride, s));
        if (wanted->v) kdk_store(wanted->v[row], 0, slope_of(terms, orbits->stride, s) * rate);
    }
    kdk_recording = before;
}
#else
enum { MOST_VECTORS = (3 * SOURCES_IN_QUERY + KDK_LANES - 1) / KDK_LANES, BATCH = 16 };

KDK_INLINE size_t piece_at(const ephemeris *orbits, double t, double *hint, bool stays)
{
    /* Not count − 1: a sample at the very start looks along steps of no length, while the ephemeris is empty.
     */
    size_t piece = (size_t)(int)(*hint < orbits->last ? *hint : orbits->last);
    if (stays) return piece;
    const double along = t * orbits->direction;
    /* A stage is most often a piece or two past the last, and a branch on that would be a guess. */
    for (int hop = 0; hop < 2; hop++)
        piece += (piece + 1 < orbits->count) & (along >= orbits->starts[piece + 1]);
    while (piece + 1 < orbits->count && along >= orbits->starts[piece + 1]) piece++;
    while (piece > 0 && along < orbits->starts[piece]) piece--;
    *hint = (double)(int)piece;
    return piece;
}

typedef union {
    kdk_real vectors[MOST_VECTORS];
    double each[MOST_VECTORS * KDK_LANES];
} values;

KDK_INLINE void deal(double *const *rows, size_t row_count, size_t first, const values *found, size_t step)
{
    for (size_t row = 0; row < row_count; row++) {
        for (size_t i = 0; i < BATCH; i += KDK_LANES) {
            kdk_real column = {0};
#pragma GCC unroll 8
            for (size_t lane = 0; lane < KDK_LANES; lane++) column[lane] = found[(i + lane) * step].each[row];
            kdk_store(rows[row], first + i, column);
        }
    }
}

void VARIANT(kdki_read_ephemeris)(const ephemeris *orbits, const source_query *wanted)
{
    const size_t rows = 3 * wanted->sources, stride = orbits->stride, per_body = wanted->time.per_body;
    const double *times = wanted->time.values;
    values x[BATCH] = {0}, v[BATCH];
    if (wanted->v) __builtin_memset(v, 0, sizeof v);
    for (size_t first = 0; first < wanted->lanes; first += BATCH) {
        const size_t count = !per_body                       ? first == 0
                             : wanted->lanes - first < BATCH ? wanted->lanes - first
                                                             : BATCH;
        for (size_t lane = 0; lane < count; lane++) {
            const double t = times[first + lane];
            const size_t piece = piece_at(orbits, t, wanted->pieces + first + lane, wanted->stays);
            const double *terms = orbits->terms + piece * PIECE_TERMS * stride + 3 * wanted->first;
            const kdk_real s = kdk_splat((t - start_of_piece(orbits, piece)) * orbits->rates[piece] - 1);
            for (size_t i = 0; i < rows; i += KDK_LANES) {
                x[lane].vectors[i / KDK_LANES] = value_of(terms + i, stride, s);
                if (wanted->v)
                    v[lane].vectors[i / KDK_LANES] = slope_of(terms + i, stride, s) * orbits->rates[piece];
            }
        }
        if (per_body)
            deal(wanted->x, rows, first, x, 1);
        else
            deal(wanted->x, rows, first, x, 0);
        if (wanted->v) deal(wanted->v, rows, first, v, per_body);
    }
}
#endif

#endif
