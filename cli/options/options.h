/* The command line: its flags, their values, and messages in its words. */
#pragma once

#include <kickdrift/io_private.h>

#include "cli/terminal/report.h"

/* ---- flags.c ---- */

enum command_set {
    FOR_RUN = 1,
    FOR_RESUME = 2,
    FOR_PLOT = 4,
    FOR_EXPAND = 8,
    FOR_VERIFY = 16,
    FOR_EVALUATE = 32,
    FOR_FORCES = 64,
    FOR_CHECK = 128
};

enum { MOST_FLAGS = 256 };

struct flag {
    char name[32];
    const char *key;   /* of the description, or NULL for one that the command itself heeds */
    const char *value; /* as the help calls it; NULL for a switch */
    unsigned commands;
    const char *help;
};

/* NULL past the last. */
const struct flag *flag_at(size_t index);
/* The flag that sets a key of this length, or NULL. */
const struct flag *flag_of_key(const char *key, size_t length);

/* ---- arguments.c ---- */

struct argument {
    const struct flag *flag;
    const char *value; /* "true" for a switch */
};

struct arguments {
    const char *file, *extra; /* the first two arguments that are no flags, or NULL */
    int count;
    struct argument *list;
};

/* argv[0] is the subcommand. argv is reordered, and must outlive the arguments. Free their list in any case.
 */
bool arguments_parse(struct arguments *arguments, unsigned command, int argc, char **argv);
/* The last value of the flag of this name, or NULL. */
const char *arguments_find(const struct arguments *arguments, const char *name);
/* Sets the key of each flag that has one. */
bool arguments_apply(const struct arguments *arguments, kdk_job *job);

/* ---- wording.c ---- */

/* Puts its flag in place of each key in backquotes, and gives `worded`. */
char *with_flags(char worded[MESSAGE_SIZE], const char *message);
/* Whether a call of libkickdrift-io succeeded. If not, records its message. */
bool io_ok(kdk_status status);
