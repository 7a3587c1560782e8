/* kickdrift run and resume: a job from the command line, followed on the terminal. */
#ifndef CLI_COMMANDS_RUN_H
#define CLI_COMMANDS_RUN_H

int command_run(int argc, char **argv);
int command_resume(int argc, char **argv);

#endif
