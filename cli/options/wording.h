/* What libkickdrift-io says, in the words of the command line. */
#ifndef CLI_OPTIONS_WORDING_H
#define CLI_OPTIONS_WORDING_H

#include <kickdrift/io_private.h>

#include "cli/terminal/report.h"

/* Puts its flag in place of each key in backquotes, and gives `worded`. */
char *with_flags(char worded[MESSAGE_SIZE], const char *message);
/* Whether a call of that library succeeded. If not, records its message. */
bool io_ok(kdk_status status);

#endif
