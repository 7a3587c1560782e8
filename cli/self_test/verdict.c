#include "verdict.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void print_line(const char *mark, int colour, const char *name, const char *format, va_list arguments)
{
    if (isatty(STDOUT_FILENO) && !getenv("NO_COLOR"))
        printf("\033[%dm%-4s\033[0m", colour, mark);
    else
        printf("%-4s", mark);
    printf("  %-30s ", name);
    vprintf(format, arguments);
    putchar('\n');
}

int verdict(bool holds, const char *name, const char *format, ...)
{
    enum { RED = 31, GREEN = 32 };
    va_list arguments;
    va_start(arguments, format);
    print_line(holds ? "ok" : "FAIL", holds ? GREEN : RED, name, format, arguments);
    va_end(arguments);
    return !holds;
}

void remark(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("", 0, name, format, arguments);
    va_end(arguments);
}
