#include "cli/terminal/report.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    int status;
    char message[MESSAGE_SIZE];
} failure;

/* Messages quote users' files, whose control characters must not reach a terminal. */
static void format_message(char *message, const char *format, va_list arguments)
{
    vsnprintf(message, MESSAGE_SIZE, format, arguments);
    for (char *c = message; *c; c++)
        if (iscntrl((unsigned char)*c)) *c = ' ';
}

int record_failure(int exit_status, const char *format, ...)
{
    if (failure.status) return failure.status;
    va_list arguments;
    va_start(arguments, format);
    format_message(failure.message, format, arguments);
    va_end(arguments);
    return failure.status = exit_status;
}

int exit_status_of(kdk_status status)
{
    return status == KDK_ERROR_ARGUMENT || status == KDK_ERROR_CONFLICT ? EXIT_USAGE : EXIT_FAILURE;
}

bool library_ok(kdk_status status)
{
    return status == KDK_OK || fail_with(exit_status_of(status), "%s", kdk_error_message());
}

int exit_status(void)
{
    return failure.status;
}

void report_failure(void)
{
    if (failure.status) fprintf(stderr, "kickdrift: %s\n", failure.message);
    forget_failure();
}

void forget_failure(void)
{
    failure.status = 0;
}

void warning(const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_message(message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "kickdrift: warning: %s\n", message);
}

void list_item(char text[MESSAGE_SIZE], const char *separator, const char *item)
{
    const size_t used = strlen(text);
    snprintf(text + used, MESSAGE_SIZE - used, "%s%s", used ? separator : "", item);
}
