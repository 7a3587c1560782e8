/* A checkpoint holds all that a run needs to go on, but for its plugins. docs/files.md gives the format. */
#ifndef CLI_CHECKPOINT_H
#define CLI_CHECKPOINT_H

#include "cli/job.h"

#define CHECKPOINT_MAGIC "kickdrift ckpt\r\n"

enum { CHECKPOINT_VERSION = 1 };

/* Then come the strings, each body's entry, and a CRC-32 of all before it. */
struct checkpoint_header {
    char magic[sizeof CHECKPOINT_MAGIC - 1];
    uint32_t version, finished;
    uint64_t count;
    uint32_t dimension, has_velocity, numbered, texts;
    uint32_t record_size, arguments;
    uint64_t strings_size; /* the folder, the names of the text columns, the arguments */
    struct bookmark bookmark;
};

/* Then come the body's record, and its cells. */
struct checkpoint_entry {
    double start_energy;
    uint64_t text_size;
};

/* Finds out whether a new run may write here: it never replaces another file, or an unfinished run. */
bool checkpoint_check(const char *path);
/* All ranks call this. */
bool checkpoint_write(struct job *job);
/* Checks the file, and gives the job its arguments, folder, bookmark and bodies. */
bool checkpoint_open(struct job *job, const char *path);

#endif
