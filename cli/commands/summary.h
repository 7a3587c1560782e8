/* A finished job's summary: as text on standard error, or as JSON on standard output. */
#ifndef CLI_COMMANDS_SUMMARY_H
#define CLI_COMMANDS_SUMMARY_H

#include <stdbool.h>

#include <jansson.h>

/* Its warnings get the words of the command line. */
bool print_summary_json(json_t *summary);
void print_summary_text(const json_t *summary);
/* Such as "galaxy + drag", or `none` if there are no forces. */
const char *summary_forces(const json_t *summary, const char *none, char *text, size_t size);

#endif
