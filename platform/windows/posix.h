/* What libkickdrift uses of POSIX and BSD, and mingw lacks. The build puts this before every source. */
#pragma once

#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME_MAX 255

enum { _SC_NPROCESSORS_ONLN, _SC_PAGESIZE, _SC_PHYS_PAGES };
long kdki_sysconf(int name);
#define sysconf kdki_sysconf

/* It gives the path with '/', and follows no links. */
char *kdki_realpath(const char *path, char *whole);
#define realpath kdki_realpath

/* A thread has no locale of its own. So messages have the host's decimal mark, but strtod takes a point. */
typedef void *locale_t;
#define newlocale(categories, name, base) NULL
static inline locale_t uselocale(locale_t locale)
{
    return locale;
}
double kdki_strtod(const char *text, char **end);
#define strtod kdki_strtod

/* A thread can have one such stream at a time. */
FILE *kdki_open_memstream(char **text, size_t *size);
int kdki_fclose(FILE *file);
#define open_memstream kdki_open_memstream
#define fclose kdki_fclose

static inline char *kdki_stpcpy(char *to, const char *from)
{
    return strchr(strcpy(to, from), '\0');
}
#define stpcpy kdki_stpcpy

static inline char *strsep(char **rest, const char *marks)
{
    char *first = *rest, *end = first ? strpbrk(first, marks) : NULL;
    if (end) *end++ = '\0';
    *rest = end;
    return first;
}
