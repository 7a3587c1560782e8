/* kickdrift plot: a picture of a file. */
#ifndef CLI_COMMANDS_PLOT_H
#define CLI_COMMANDS_PLOT_H

int command_plot(int argc, char **argv);

#endif
