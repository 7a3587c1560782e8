#include "io/files/disk_space.h"

#include <errno.h>
#include <sys/statvfs.h>

#include "io/base/failure.h"
#include "io/base/paths.h"

bool kdkio_check_disk_space(const char *path, double bytes, bool resumable, struct warnings *warnings)
{
    char target[PATH_MAX], folder[PATH_MAX];
    struct statvfs disk;
    /* Some file systems over a network give no size. */
    if (!kdkio_resolve_path(path, target) || statvfs(kdkio_folder_of(target, folder), &disk) != 0 ||
        !disk.f_blocks)
        return true;
    double spare = (double)disk.f_bfree * (double)disk.f_frsize,
           whole = (double)disk.f_blocks * (double)disk.f_frsize;
    if (bytes <= spare) return true;
    if (resumable && bytes <= whole)
        return kdkio_warn_of(
            warnings,
            "%s needs at least %.3g GB, and its disk has %.3g GB free; make room while the job runs", path,
            1e-9 * bytes, 1e-9 * spare);
    errno = ENOSPC;
    return fail_file(
        "cannot write %s: %s: it needs at least %.3g GB, and %.3g GB are free; write fewer snapshots "
        "or bodies, or to another disk",
        path, strerror(errno), 1e-9 * bytes, 1e-9 * spare);
}
