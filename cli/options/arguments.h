/* The command line of run, resume, plot and expand, cut into flags and their values. */
#ifndef CLI_OPTIONS_ARGUMENTS_H
#define CLI_OPTIONS_ARGUMENTS_H

#include <stdbool.h>

#include <kickdrift/io.h>

#include "cli/options/flags.h"

struct argument {
    const struct flag *flag;
    const char *value; /* "true" for a switch */
};

struct arguments {
    const char *file; /* the one argument that is no flag, or NULL */
    int count;
    struct argument *list;
};

/* argv[0] is the subcommand. argv is reordered, and must outlive the arguments. Free them even after a
 * failure. */
bool arguments_parse(struct arguments *arguments, enum command_set command, int argc, char **argv);
/* The last value of the flag of this name, or NULL. */
const char *arguments_find(const struct arguments *arguments, const char *name);
/* Sets the key of each flag that has one. */
bool arguments_apply(const struct arguments *arguments, kdk_job *job);
void arguments_free(struct arguments *arguments);

#endif
