/* Where a job's frames go on rank 0: its output file, and the host's sink. */
#pragma once

#include <stdatomic.h>

#include "io/table/format.h"

/* Starts zeroed, but for the sink. */
struct output {
    kdk_frame_sink *sink;
    void *sink_context;
    kdk_table *table;

    const struct contents *contents;
    const struct format *format;
    kdk_atomic_file *destination;
    void *writer;
    /* For a signal handler. */
    atomic_bool has_partial;
    char partial[PARTIAL_NAME_SIZE];
};

/* Shows the sink the columns. The contents must outlive the output. */
bool kdkio_output_announce(struct output *output, const struct contents *contents);
bool kdkio_output_open(struct output *output);
/* rows->frame counts the frames of the schedule. */
bool kdkio_output_write(struct output *output, struct rows rows);
bool kdkio_output_commit(struct output *output);
/* Leaves an existing file as it was, unless the output was committed. */
void kdkio_output_close(struct output *output);
