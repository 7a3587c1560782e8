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
    double periods[KDK_MAX_DIMENSION]; /* as in kdk_table_info */
    struct warnings warnings;
    void *reader;
    /* Points the numbers and text of rows at its frame, first and count, until the next call. */
    bool (*read)(struct input *input, struct rows *rows);
    /* Optional. Says where a cell of the last frame is in the file. */
    void (*locate)(const struct input *input, size_t row, int column, char place[PLACE_SIZE]);
    void (*close)(void *reader);
};

/* Lets go of the file and its rows, but keeps the schema and the count. */
void kdkio_input_release(struct input *input);
void kdkio_input_close(struct input *input);
/* Fails with the cell's file, line and column, then the problem. */
__attribute__((format(printf, 4, 5))) bool kdkio_fail_at_cell(const struct input *input, size_t row,
                                                              int column, const char *format, ...);
