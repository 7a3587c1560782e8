/* The table of subcommands, and the help that is made from it. */
#pragma once

#include <stdio.h>

#include "cli/commands/commands.h"

struct command {
    const char *name, *arguments, *summary, *details;
    unsigned flags; /* the command_set that it takes flags from */
    command_function *run;
    const char *operand; /* what its one argument that is no flag is, or NULL */
    const char *needs;   /* how to ask for it, unless it may be left out */
};

/* NULL, with a failure that lists the choices, if there is none. */
const struct command *find_command(const char *name);
void print_overview(FILE *stream);
void print_command_help(const struct command *command);
