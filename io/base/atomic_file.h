/* A file that is written under another name, and takes its place only when it is complete and synced. */
#pragma once

#include <limits.h>
#include <stdbool.h>

#include <kickdrift/io_private.h>

enum { PARTIAL_NAME_SIZE = PATH_MAX + 16 };

struct kdk_atomic_file {
    FILE *file; /* NULL once it is committed */
    char *name; /* as the user gave it */
    char target[PATH_MAX];
    char partial[PARTIAL_NAME_SIZE];
};

/* NULL on failure. kdk_atomic_file_close frees it. */
kdk_atomic_file *kdkio_atomic_file_open(const char *path);
bool kdkio_atomic_file_commit(kdk_atomic_file *destination);
/* Finds out, before any work is done, whether path could be written. */
bool kdkio_atomic_file_check(const char *path);
/* Locks a file that is open for writing until it is closed, unless another run has. */
bool kdkio_is_taken(int descriptor);
