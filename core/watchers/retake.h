/* Steps that are taken again on a tile of their own, with an embedded pair, for the path inside them. That
 * serves a fixed step as it does an adaptive one, leaves the run's bits alone, and costs only the lanes that
 * need it. A fixed step's path is bent smoothly to end where the step did. */
#ifndef KICKDRIFT_WATCHERS_RETAKE_H
#define KICKDRIFT_WATCHERS_RETAKE_H

#include "core/steppers/stages.h"
#include "core/tile/interval.h"

typedef struct {
    tile *tile;
    size_t count; /* of steps that wait */
    void *start[MAX_VARIABLES], *end[MAX_VARIABLES], *dt;
    double *from, *to;

    /* A step may be too long for the pair or the event, and is then taken in equal pieces. */
    void *pieces, *is_rough, *miss[MAX_VARIABLES];
    int piece, most_pieces;
    stage_set stages;
    void *piece_start[MAX_VARIABLES], *piece_end[MAX_VARIABLES], *terms[INTERPOLANT_TERMS * MAX_VARIABLES];
    double *piece_from;
    interpolant interpolant;

    /* Where retake_read has put each lane. */
    void *state[MAX_VARIABLES], *fraction;
    double *time;
} retake;

#define lay_out_retake VARIANT(kdki_lay_out_retake)
#define retake_add VARIANT(kdki_retake_add)
#define retake_begin VARIANT(kdki_retake_begin)
#define retake_piece VARIANT(kdki_retake_piece)
#define retake_read VARIANT(kdki_retake_read)

/* For the layout of the tile that is set aside. */
void lay_out_retake(retake *self, tile *aside);
/* Gives the place of a watched lane's step among those that wait. */
size_t retake_add(retake *self, const tile *watched, const interval *step, size_t lane,
                  kdk_scalar least_pieces);
/* Takes them up; and then their pieces, in order. A lane that has no such piece gets a dt of 0 in `stages`.
 */
void retake_begin(retake *self);
void retake_piece(retake *self, int piece);
/* Goes to a fraction of the present piece. */
void retake_read(retake *self, const void *at);

#endif
