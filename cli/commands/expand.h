/* kickdrift expand: the table of the force `multipole`, from a file of bodies. */
#ifndef CLI_COMMANDS_EXPAND_H
#define CLI_COMMANDS_EXPAND_H

int command_expand(int argc, char **argv);

#endif
