/* Where a job's frames go: its output file and its picture. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/column_types.h"
#include "cli/job.h"
#include "cli/picture.h"
#include "cli/replacement.h"

struct h5_writer;

struct output {
    const struct job *job;
    struct replacement file;
    FILE *csv;
    struct h5_writer *h5;
    struct picture *picture;
};

/* Finds out, before any work is done, whether the files can be written. */
bool output_check(const struct options *options);
/* All ranks call this, on a zeroed struct, and rank 0 opens the files. */
bool output_open(struct output *output, const struct job *job);
message_sink output_accept;
bool output_commit(struct output *output);
/* Leaves existing files as they were, unless the output was committed. */
void output_close(struct output *output);

/* The formats. rows->frame counts the frames of the file. */
void csv_write_rows(FILE *file, const struct job *job, const struct rows *rows);
/* Fails if this build has no HDF5. */
bool h5_available(const char *path);
struct h5_writer *h5_create(const struct replacement *file, const struct job *job,
                            const enum column_type *types);
bool h5_write_rows(struct h5_writer *writer, const struct rows *rows);
bool h5_finish(struct h5_writer *writer);

#endif
