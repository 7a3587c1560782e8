/* kickdrift forces, methods and info: what there is to choose from. */
#ifndef CLI_COMMANDS_CATALOG_H
#define CLI_COMMANDS_CATALOG_H

int command_forces(int argc, char **argv);
int command_methods(int argc, char **argv);
int command_info(int argc, char **argv);

#endif
