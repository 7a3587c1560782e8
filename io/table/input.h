/* Bodies in CSV, H5MD, a checkpoint or the host's memory. The state is numbers, and every other column is
 * text. */
#pragma once

#include <stdio.h>

#include "io/base/warnings.h"
#include "io/description/options.h"
#include "io/table/rows.h"

enum { PLACE_SIZE = 4096 };

struct input {
    const char *name;
    const struct options *options; /* for the keys that say how to read a file */
    bool wants_all_frames;
    struct schema schema;
    size_t count;       /* bodies in a frame */
    size_t frames;      /* that can be read: the last one at least, and all if the bodies are few */
    size_t record_size; /* 0 unless it is a checkpoint */
    char *layout;       /* of the records, for kdk_system_restore_from */
    char *method;       /* that made them, or NULL if the checkpoint is too old to say */
    double periods[KDK_MAX_DIMENSION]; /* as in kdk_table_info */
    int texts_before_state;            /* in the file's own order of columns */
    bool is_unfinished;                /* some of the last frame's state was never written */
    bool is_output;                    /* of ours */
    double time;                       /* if so, of the bodies that go on, or NaN if they differ; else 0 */
    const char *unclear_start;         /* why a run needs a `t0`, to follow the name; or NULL */
    struct warnings warnings;
    void *reader;    /* NULL if the bodies are generated */
    char *made_text; /* then a block of rows that are all alike, or NULL */
    /* Points the numbers and text of rows at its frame, first and count, until the next call. */
    bool (*read)(struct input *input, struct rows *rows);
    /* Optional. Says where a cell of the last frame is in the file. */
    void (*locate)(const struct input *input, size_t row, int column, char place[PLACE_SIZE]);
    void (*close)(void *reader);
};

/* Goes through the rows from `next` up to `end` of the input's last frame. The rest starts zeroed. */
struct cursor {
    struct input *input;
    size_t next, end;
    struct rows block;
    size_t row, index; /* among all, and in the block */
    const char *text;
};

/* False at the end, or after a failure. */
bool kdkio_next_row(struct cursor *at);
/* Lets go of the file and its rows, but keeps the schema and the count. */
void kdkio_input_release(struct input *input);
void kdkio_input_close(struct input *input);
/* Fails with the cell's file, line and column, then the problem. */
__attribute__((format(printf, 4, 5))) bool kdkio_fail_at_cell(const struct input *input, size_t row,
                                                              int column, const char *format, ...);
