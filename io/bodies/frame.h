/* A frame of all bodies as messages, a block of rows each: the form that goes between ranks and to the
 * journal.
 */
#pragma once

#include "io/bodies/bodies.h"

/* A frame has the state, the computed columns with the status last, then the text columns that remain. */
struct frame_plan {
    struct schema schema;
    bool has_time, is_turned;
    int body_column;      /* whose numbers are rows of sources, or NO_COLUMN */
    double *earlier_hits; /* its values in the input, or NULL */

    struct evaluated {
        kdk_field field;
        int width; /* 0 unless a field of `evaluate` starts at this column */
        double factor;
    } evaluated[MAX_COLUMNS];
    const char *dimensions[MAX_COLUMNS]; /* of the numbers, or NULL */
    struct buffer text;                  /* the partition's cells in those columns, if it has others too */
    const char *cells;                   /* those, or the partition's own */
};

/* Gives a column the run's unit of that dimension, if there is one. */
bool kdkio_give_unit(struct schema *schema, int column, const struct options *options, const char *dimension);
/* Appends the column that marks a state as turned, if it is. */
bool kdkio_mark_frame(struct schema *schema, const struct options *options);
/* Takes a zeroed plan. */
bool kdkio_frame_plan_make(struct frame_plan *plan, const struct partition *partition);
void kdkio_frame_plan_free(struct frame_plan *plan);
/* The bytes that a frame's messages have at least for each body. */
size_t kdkio_frame_row_size(const struct frame_plan *plan);
/* All ranks call this, and the sink gets the whole frame on rank 0. system is the partition's, or a sample of
 * it.
 */
bool kdkio_frame_collect(const struct frame_plan *plan, const struct partition *partition, kdk_system *system,
                         size_t frame, message_sink *sink, void *context);
bool kdkio_frame_decode(const struct frame_plan *plan, const struct schedule *schedule,
                        const struct buffer *message, struct rows *rows);
