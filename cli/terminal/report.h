/* Failures and warnings. A function that can fail returns false once it has recorded the cause here;
 * main prints the first cause and exits with its status. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#include <kickdrift.h>

enum { EXIT_USAGE = 2, EXIT_SIGNAL = 128, MESSAGE_SIZE = 8192 };

/* Keeps the first failure. */
__attribute__((format(printf, 2, 3))) int record_failure(int exit_status, const char *format, ...);

/* Inline, so that compilers and analysers know that a failure is false. */
static inline bool as_false(int exit_status)
{
    (void)exit_status;
    return false;
}

#define fail_with(exit_status, ...) as_false(record_failure(exit_status, __VA_ARGS__))
#define fail(...) fail_with(1, __VA_ARGS__)
#define fail_errno(format, ...) fail(format ": %s", ##__VA_ARGS__, strerror(errno))
#define fail_usage(...) fail_with(EXIT_USAGE, __VA_ARGS__)
#define fail_memory() fail("out of memory")

/* A wrong name or value is wrong usage. */
int exit_status_of(kdk_status status);
/* Whether a call of libkickdrift succeeded. If not, records its message. */
bool library_ok(kdk_status status);

/* What a command returns: the recorded failure's status, or 0 if there is none. */
int exit_status(void);
/* Prints the recorded failure, if any, and forgets it. */
void report_failure(void);
void forget_failure(void);

__attribute__((format(printf, 1, 2))) void warning(const char *format, ...);
/* Adds to a text what fits of an item, after the separator unless it is the first. */
void list_item(char text[MESSAGE_SIZE], const char *separator, const char *item);
