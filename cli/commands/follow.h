/* Runs a job at a terminal: its progress, warnings, signals, picture and summary. */
#ifndef CLI_COMMANDS_FOLLOW_H
#define CLI_COMMANDS_FOLLOW_H

#include <stdbool.h>

#include <kickdrift/io.h>

void follow_job(kdk_job *job, bool json);

#endif
