#include "cli/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/report.h"

/* The absolute path, with links followed, of a file whose folder exists. */
static bool resolve(const char *path, char resolved[PATH_MAX])
{
    if (realpath(path, resolved)) return true;
    if (errno != ENOENT || !*path) return false;
    const char *name = basename(path);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    if (!realpath(folder, resolved)) return false;
    size_t used = strlen(resolved);
    errno = ENAMETOOLONG;
    return (size_t)snprintf(resolved + used, PATH_MAX - used, "/%s", name) < PATH_MAX - used;
}

/* The partial file has a fixed name, so that killed runs leave one at most. A lock keeps two runs apart. */
static bool open_partial(struct replacement *replacement)
{
    snprintf(replacement->partial, sizeof replacement->partial, "%s.kdk-partial", replacement->target);
    int descriptor = open(replacement->partial, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor < 0) return fail("cannot write %s: %m", replacement->name);
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fail("cannot write %s: another run is writing it", replacement->name);
    else if (ftruncate(descriptor, 0) != 0 || !(replacement->file = fdopen(descriptor, "wb")))
        fail("cannot write %s: %m", replacement->name);
    if (!replacement->file) close(descriptor);
    return replacement->file != NULL;
}

bool replacement_open(struct replacement *replacement, const char *path)
{
    replacement->file = NULL;
    replacement->name = path;
    if (!resolve(path, replacement->target)) return fail("cannot write %s: %m", path);
    struct stat old;
    bool exists = stat(replacement->target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) return fail("cannot write %s: it is not a regular file", path);
    if (exists && access(replacement->target, W_OK) != 0) return fail("cannot write %s: %m", path);
    if (!open_partial(replacement)) return false;
    if (exists) fchmod(fileno(replacement->file), old.st_mode & 0777);
    return true;
}

/* Makes a rename last through a power cut, on the file systems that can. */
static void sync_folder(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(basename(path) - path), path);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

bool replacement_commit(struct replacement *replacement)
{
    FILE *file = replacement->file;
    if (fflush(file) != 0 || ferror(file) || fsync(fileno(file)) != 0 ||
        rename(replacement->partial, replacement->target) != 0) {
        fail("cannot write %s: %m", replacement->name);
        replacement_discard(replacement);
        return false;
    }
    fclose(file);
    replacement->file = NULL;
    sync_folder(replacement->target);
    return true;
}

void replacement_discard(struct replacement *replacement)
{
    if (!replacement->file) return;
    unlink(replacement->partial);
    fclose(replacement->file);
    replacement->file = NULL;
}

bool replacement_check(const char *path)
{
    struct replacement trial;
    bool writable = replacement_open(&trial, path);
    replacement_discard(&trial);
    return writable;
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool same_file(const char *a, const char *b)
{
    char first[PATH_MAX], second[PATH_MAX];
    return a && b && resolve(a, first) && resolve(b, second) && strcmp(first, second) == 0;
}
