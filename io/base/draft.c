#include "io/base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/base/buffer.h"
#include "io/base/failure.h"
#include "io/base/paths.h"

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
    return fcntl(descriptor, F_OFD_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES);
}

/* The partial file has a fixed name, so that killed runs leave one at most. A lock keeps two runs apart. The
 * run that held it may have renamed the file between our open and our lock: it is then a finished output. */
static int lock_partial(const kdk_draft *draft)
{
    for (int try = 0; try < MOST_TRIES; try++) {
        int descriptor = open(draft->partial, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (descriptor < 0) return descriptor;
        bool taken = kdkio_is_taken(descriptor);
        if (!taken && still_has_name(descriptor, draft->partial)) return descriptor;
        close(descriptor);
        if (taken) break;
    }
    errno = EWOULDBLOCK;
    return -1;
}

static bool open_partial(kdk_draft *draft)
{
    snprintf(draft->partial, sizeof draft->partial, "%s.kdk-partial", draft->target);
    int descriptor = lock_partial(draft);
    if (descriptor < 0 && errno == EWOULDBLOCK)
        return fail_file("cannot write %s: another run is writing it", draft->name);
    if (descriptor >= 0 && ftruncate(descriptor, 0) == 0 && (draft->file = fdopen(descriptor, "wb")))
        return true;
    fail_file("cannot write %s: %m", draft->name);
    if (descriptor >= 0) close(descriptor);
    return false;
}

static bool begin(kdk_draft *draft, const char *path)
{
    if (!kdkio_resolve_path(path, draft->target)) return fail_file("cannot write %s: %m", path);
    struct stat old;
    bool exists = stat(draft->target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        errno = S_ISDIR(old.st_mode) ? EISDIR : EINVAL;
        return fail_file("cannot write %s: it is not a regular file", path);
    }
    if (exists && access(draft->target, W_OK) != 0) return fail_file("cannot write %s: %m", path);
    if (!open_partial(draft)) return false;
    if (exists) fchmod(fileno(draft->file), old.st_mode & 0777);
    return true;
}

kdk_draft *kdkio_draft_open(const char *path)
{
    kdk_io_reserve_standard_descriptors();
    kdk_draft *draft = kdkio_allocate(1, sizeof *draft);
    if (draft && (draft->name = kdkio_copy_string(path)) && begin(draft, path)) return draft;
    kdk_draft_close(draft);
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

bool kdkio_draft_commit(kdk_draft *draft)
{
    FILE *file = draft->file;
    if (fflush(file) != 0 || ferror(file) || fsync(fileno(file)) != 0 ||
        rename(draft->partial, draft->target) != 0)
        return fail_file("cannot write %s: %m", draft->name);
    fclose(file);
    draft->file = NULL;
    sync_folder(draft->target);
    return true;
}

bool kdkio_draft_check(const char *path)
{
    kdk_draft_close(kdkio_draft_open(path));
    return !kdkio_has_failed();
}

kdk_status kdk_draft_open(kdk_draft **draft, const char *path)
{
    if (given(draft && path)) *draft = kdkio_draft_open(path);
    return kdkio_conclude();
}

FILE *kdk_draft_stream(const kdk_draft *draft)
{
    return draft ? draft->file : NULL;
}

kdk_status kdk_draft_commit(kdk_draft *draft)
{
    if (given(draft) && (draft->file || fail_conflict("%s is already committed", draft->name)))
        kdkio_draft_commit(draft);
    return kdkio_conclude();
}

void kdk_draft_close(kdk_draft *draft)
{
    if (!draft) return;
    if (draft->file) {
        unlink(draft->partial);
        fclose(draft->file);
    }
    free(draft->name);
    free(draft);
}
