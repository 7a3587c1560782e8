/* A file that is written under another name, and takes its place only when it is complete and synced. */
#ifndef CLI_REPLACEMENT_H
#define CLI_REPLACEMENT_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

struct replacement {
    FILE *file;       /* NULL unless open */
    const char *name; /* as the user gave it */
    char target[PATH_MAX];
    char partial[PATH_MAX + 16];
};

bool replacement_open(struct replacement *replacement, const char *path);
bool replacement_commit(struct replacement *replacement);
/* Does nothing after a commit, or to a zeroed struct. */
void replacement_discard(struct replacement *replacement);
/* Finds out, before any work is done, whether path could be written. */
bool replacement_check(const char *path);

/* In any letter case. */
bool has_extension(const char *path, const char *extension);
/* Whether two paths, which need not exist yet, name one file. NULL names none. */
bool same_file(const char *a, const char *b);

#endif
