/* The subcommands, and what they share. */
#pragma once

#include <jansson.h>

#include "cli/options/options.h"

/* Each leaves its failure for main to print. */
typedef void command_function(const struct arguments *arguments);
command_function command_run, command_resume, command_evaluate, command_plot, command_expand, command_forces,
    command_methods, command_info, command_verify, command_check;

/* The file of bodies, as the flags say to read it; prints its warnings. `flags` are kdk_table_open's. NULL on
 * failure. */
kdk_table *open_bodies(const struct arguments *arguments, unsigned flags);
/* The plugin that is the command's argument, or the formula of a flag. NULL on failure. */
kdk_force *open_force(const struct arguments *arguments);
/* Runs a job whose description is complete. */
enum summary { NO_SUMMARY, TEXT_SUMMARY, JSON_SUMMARY };
void follow_job(kdk_job *job, enum summary summary);
/* Its warnings get the words of the command line. */
bool print_summary_json(json_t *summary);
void print_summary_text(const json_t *summary);
/* Such as "galaxy + drag", or `none` if there are no forces. */
const char *summary_forces(const json_t *summary, const char *none, char text[MESSAGE_SIZE]);
