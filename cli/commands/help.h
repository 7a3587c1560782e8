/* The table of subcommands, and the help that is made from it. */
#ifndef CLI_COMMANDS_HELP_H
#define CLI_COMMANDS_HELP_H

#include <stdio.h>

#include "cli/options/flags.h"

struct command {
    const char *name, *arguments, *summary, *details;
    unsigned flags; /* the command_set that it takes flags from */
    /* argv[0] is the name. Gives the exit status, and leaves its failure for main to print. */
    int (*run)(int argc, char **argv);
};

/* NULL, with a failure that lists the choices, if there is none. */
const struct command *find_command(const char *name);
void print_overview(FILE *stream);
void print_command_help(const struct command *command);

#endif
