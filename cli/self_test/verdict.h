/* The lines that `check` and `verify` print: green or red on a terminal. */
#ifndef CLI_VERDICT_H
#define CLI_VERDICT_H

#include <stdbool.h>

/* Gives 1 for a failure, to be counted. */
__attribute__((format(printf, 3, 4))) int verdict(bool holds, const char *name, const char *format, ...);
/* A line that is information only. */
__attribute__((format(printf, 2, 3))) void remark(const char *name, const char *format, ...);

#endif
