/* The subcommands. argv[0] is the subcommand's name, and the result is the exit status.
 * main answers --help for them, and prints the failure that they record (see report.h). */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

int command_run(int argc, char **argv);
int command_resume(int argc, char **argv);
int command_plot(int argc, char **argv);
int command_forces(int argc, char **argv);
int command_methods(int argc, char **argv);
int command_info(int argc, char **argv);
int command_check(int argc, char **argv);
int command_verify(int argc, char **argv);

#endif
