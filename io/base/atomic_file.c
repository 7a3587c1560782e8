#include "io/base/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/base/buffer.h"
#include "io/base/failure.h"
#include "io/base/paths.h"
#include "platform/platform.h"

enum { MOST_TRIES = 100 };

static bool still_has_name(int descriptor, const char *path)
{
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && lstat(path, &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
}

/* Not flock: HDF5 takes that on the same file if HDF5_USE_FILE_LOCKING says so, whatever we ask of it. */
bool kdkio_is_taken(int descriptor)
{
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return fcntl(descriptor, TRY_LOCK, &whole) != 0 && (errno == EAGAIN || errno == EACCES);
}

/* The partial file has a fixed name, so that killed runs leave one at most. A lock keeps two runs apart. The
 * run that held it may have renamed the file between our open and our lock: it is then a finished output. */
static int lock_partial(const kdk_atomic_file *destination)
{
    for (int try = 0; try < MOST_TRIES; try++) {
        int descriptor = open(destination->partial, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (descriptor < 0) return descriptor;
        bool taken = kdkio_is_taken(descriptor);
        if (!taken && still_has_name(descriptor, destination->partial)) return descriptor;
        close(descriptor);
        if (taken) break;
    }
    errno = EWOULDBLOCK;
    return -1;
}

static bool open_partial(kdk_atomic_file *destination)
{
    snprintf(destination->partial, sizeof destination->partial, "%s.kdk-partial", destination->target);
    int descriptor = lock_partial(destination);
    if (descriptor < 0 && errno == EWOULDBLOCK)
        return fail_file("cannot write %s: another run is writing it", destination->name);
    if (descriptor >= 0 && ftruncate(descriptor, 0) == 0 && (destination->file = fdopen(descriptor, "wb")))
        return true;
    fail_errno("cannot write %s", destination->name);
    if (descriptor >= 0) close(descriptor);
    return false;
}

static bool begin(kdk_atomic_file *destination, const char *path)
{
    if (!kdkio_resolve_path(path, destination->target)) return fail_errno("cannot write %s", path);
    struct stat old;
    bool exists = stat(destination->target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        errno = S_ISDIR(old.st_mode) ? EISDIR : EINVAL;
        return fail_file("cannot write %s: it is not a regular file", path);
    }
    if (exists && access(destination->target, W_OK) != 0) return fail_errno("cannot write %s", path);
    if (!open_partial(destination)) return false;
    if (exists) fchmod(fileno(destination->file), old.st_mode & 0777);
    return true;
}

kdk_atomic_file *kdkio_atomic_file_open(const char *path)
{
    kdk_io_reserve_standard_descriptors();
    kdk_atomic_file *destination = kdkio_allocate(1, sizeof *destination);
    if (destination && (destination->name = kdkio_copy_string(path)) && begin(destination, path))
        return destination;
    kdk_atomic_file_close(destination);
    return NULL;
}

/* Makes a rename last through a power cut, on the file systems that can. */
static void sync_folder(const char *path)
{
    char folder[PATH_MAX];
    int descriptor = open(kdkio_folder_of(path, folder), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

bool kdkio_atomic_file_commit(kdk_atomic_file *destination)
{
    FILE *file = destination->file;
    if (fflush(file) != 0 || ferror(file) || fsync(fileno(file)) != 0 ||
        rename(destination->partial, destination->target) != 0)
        return fail_errno("cannot write %s", destination->name);
    fclose(file);
    destination->file = NULL;
    sync_folder(destination->target);
    return true;
}

bool kdkio_atomic_file_check(const char *path)
{
    kdk_atomic_file_close(kdkio_atomic_file_open(path));
    return !kdkio_has_failed();
}

kdk_status kdk_atomic_file_open(kdk_atomic_file **destination, const char *path)
{
    if (given(destination && path)) *destination = kdkio_atomic_file_open(path);
    return kdkio_conclude();
}

FILE *kdk_atomic_file_stream(const kdk_atomic_file *destination)
{
    return destination ? destination->file : NULL;
}

kdk_status kdk_atomic_file_commit(kdk_atomic_file *destination)
{
    if (given(destination) &&
        (destination->file || fail_conflict("%s is already committed", destination->name)))
        kdkio_atomic_file_commit(destination);
    return kdkio_conclude();
}

void kdk_atomic_file_close(kdk_atomic_file *destination)
{
    if (!destination) return;
    if (destination->file) {
        unlink(destination->partial);
        fclose(destination->file);
    }
    free(destination->name);
    free(destination);
}
