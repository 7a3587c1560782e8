/* The lines that `check` and `verify` print: green or red on a terminal. */
#include "cli/self_test/self_test.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int failures;

void print_line(enum mark mark, const char *name, const char *format, ...)
{
    static const struct {
        const char *word;
        int colour;
    } marks[] = {[FAILS] = {"FAIL", 31}, [HOLDS] = {"ok", 32}, [REMARK] = {"", 0}};
    if (isatty(STDOUT_FILENO) && !getenv("NO_COLOR"))
        printf("\033[%dm%-4s\033[0m", marks[mark].colour, marks[mark].word);
    else
        printf("%-4s", marks[mark].word);
    printf("  %-30s ", name);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    failures += mark == FAILS;
}

int failed_checks(void)
{
    return failures;
}
