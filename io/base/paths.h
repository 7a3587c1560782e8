/* Names of files. */
#pragma once

#include <limits.h>

#include <kickdrift/io_private.h>

/* The absolute path, with links followed, of a file whose folder exists. Sets errno, and records no failure.
 */
bool kdkio_resolve_path(const char *path, char resolved[PATH_MAX]);
/* The folder of a path, with a last "." so that it is never empty. */
char *kdkio_folder_of(const char *path, char folder[PATH_MAX]);
/* In any letter case. */
bool kdkio_has_extension(const char *path, const char *extension);
/* Whether it is "-". NULL is not. */
bool kdkio_is_standard_stream(const char *path);
