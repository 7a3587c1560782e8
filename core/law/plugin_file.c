/* Loads plugins. */
#include "core/law/descriptor.h"
#include "core/law/force_folders.h"
#include "platform/platform.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { SPELLING_SIZE = PATH_MAX + 2 * 64 };

/* Given a name that it has loaded, dlopen returns that library without looking at the file, which may have
 * been rebuilt. So each file gets its own spelling of the path: the bits of its inode, as "/." and "/". */
static void spell_path(const char *path, uint64_t inode, char *spelling)
{
    const char *name = strrchr(path, '/');
    spelling = stpcpy(spelling, path) - strlen(name);
    for (; inode; inode /= 2) spelling = stpcpy(spelling, inode % 2 ? "/." : "/");
    stpcpy(spelling, name);
}

/* A bundled force stays open, so that naming it again solves for no table and loads nothing. */
static _Atomic(kdk_force *) kept_forces[64];

static kdk_force *kept_force_of(const void *library)
{
    kdk_force *kept;
    for (size_t i = 0; i < COUNT_OF(kept_forces) && (kept = kept_forces[i]); i++)
        if (kept->library == library) return kept;
    return NULL;
}

static bool is_bundled(const char *path)
{
    char folder[PATH_MAX];
    if (!realpath(kdk_force_folder(), folder)) return false;
    return strrchr(path, '/') == path + strlen(folder) && strncmp(path, folder, strlen(folder)) == 0;
}

static void keep_if_bundled(kdk_force *force)
{
    if (kept_force_of(force->library) || !is_bundled(force->path)) return;
    kdki_hold_force(force);
    for (size_t i = 0; i < COUNT_OF(kept_forces); i++)
        if (atomic_compare_exchange_strong(&kept_forces[i], &(kdk_force *){NULL}, force)) return;
    kdk_force_close(force);
}

static kdk_status load(kdk_force **force, const char *path, const char *spelling)
{
    /* The start-up code of a -ffast-math object turns subnormals off. */
    fenv_t hosts;
    fegetenv(&hosts);
    void *library = dlopen(spelling, RTLD_NOW | RTLD_LOCAL);
    fesetenv(&hosts);
    if (!library) {
        const char *cause = dlerror();
        size_t named = strlen(spelling);
        return FAIL(KDK_ERROR_PLUGIN,
                    "cannot load the plugin %s: %s; build it from its law with kickdrift-cc, on this machine",
                    path, strncmp(cause, spelling, named) == 0 ? cause + named + strlen(": ") : cause);
    }

    kdk_force *kept = kept_force_of(library);
    if (kept) {
        *force = kdki_hold_force(kept);
        dlclose(library);
        return KDK_OK;
    }
    const kdk_plugin *descriptor = dlsym(library, "kdk_plugin_descriptor");
    kdk_status status = descriptor ? kdki_adopt(force, descriptor, path)
                                   : REFUSE_PLUGIN(path, "it does not export kdk_plugin_descriptor");
    if (status) {
        dlclose(library);
        return status;
    }
    (*force)->library = library;
    (*force)->calls_libm = dlsym(library, "kdk_calls_libm");
    snprintf((*force)->path, sizeof(*force)->path, "%s", path);
    return KDK_OK;
}

kdk_status kdk_force_open(kdk_force **force, const char *name_or_path)
{
    if (!force || !name_or_path) return FAIL_NULL("force and name_or_path");
    char found[PATH_MAX], path[PATH_MAX], spelling[SPELLING_SIZE];
    struct stat facts;
    bool is_path = strpbrk(name_or_path, PATH_MARKS);
    if (!is_path) TRY(kdki_locate_force(name_or_path, found));
    const char *file = is_path ? name_or_path : found;
    if (!realpath(file, path) || stat(path, &facts) != 0)
        return FAIL(KDK_ERROR_PLUGIN, "cannot open the plugin %s: %s", file, strerror(errno));
    spell_path(path, facts.st_ino, spelling);
    TRY(load(force, path, spelling));
    keep_if_bundled(*force);
    return KDK_OK;
}
