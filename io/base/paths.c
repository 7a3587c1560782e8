#include "io/base/paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/base/c_locale.h"

static const char *name_in(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *kdkio_folder_of(const char *path, char folder[PATH_MAX])
{
    snprintf(folder, PATH_MAX, "%.*s.", (int)(name_in(path) - path), path);
    return folder;
}

bool kdkio_resolve_path(const char *path, char resolved[PATH_MAX])
{
    if (realpath(path, resolved)) return true;
    char folder[PATH_MAX];
    if (errno != ENOENT || !*path || !realpath(kdkio_folder_of(path, folder), resolved)) return false;
    size_t used = strlen(resolved);
    errno = ENAMETOOLONG;
    return (size_t)snprintf(resolved + used, PATH_MAX - used, "/%s", name_in(path)) < PATH_MAX - used;
}

bool kdkio_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && kdkio_same_name(dot, extension);
}

bool kdk_io_same_file(const char *a, const char *b)
{
    char first[PATH_MAX], second[PATH_MAX];
    return a && b && kdkio_resolve_path(a, first) && kdkio_resolve_path(b, second) &&
           strcmp(first, second) == 0;
}

bool kdkio_is_standard_stream(const char *path)
{
    return path && strcmp(path, "-") == 0;
}
