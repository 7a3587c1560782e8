#include "plugin_file.h"

#include "core/law/descriptor.h"
#include "core/law/force_folders.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Takes a reference to the library at path, for kdk_force_close to drop. */
static kdk_status hold_library(kdk_force *force, const char *path, const char *loaded_as, void *library)
{
    force->library = library;
    force->path = strdup(path);
    force->loaded_as = strdup(loaded_as);
    if (force->path && force->loaded_as) return KDK_OK;
    kdk_force_close(force);
    return FAIL_MEMORY();
}

enum { SPELLING_SIZE = PATH_MAX + 2 * 64 };

/* Given a name that it has loaded, dlopen returns that library without looking at the file, which may have
 * been rebuilt. So each file gets its own spelling of the path: the bits of its inode, as "/." and "/". */
static void spell_path(const char *path, uint64_t inode, char *spelling)
{
    const char *name = strrchr(path, '/');
    spelling = mempcpy(spelling, path, (size_t)(name - path));
    for (; inode; inode /= 2) spelling = stpcpy(spelling, inode % 2 ? "/." : "/");
    stpcpy(spelling, name);
}

static kdk_status load(kdk_force **out, const char *path, const char *spelling)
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

    const kdk_plugin *descriptor = dlsym(library, "kdk_plugin_descriptor");
    kdk_force *force = NULL;
    kdk_status status = descriptor ? kdki_adopt(&force, descriptor, path, NULL)
                                   : REFUSE_PLUGIN(path, "it does not export kdk_plugin_descriptor");
    if (status) {
        dlclose(library);
        return status;
    }
    status = hold_library(force, path, spelling, library);
    if (!status) *out = force;
    return status;
}

kdk_status kdk_force_open(kdk_force **force, const char *name_or_path)
{
    if (!force || !name_or_path) return FAIL_NULL("force and name_or_path");
    char found[PATH_MAX], path[PATH_MAX], spelling[SPELLING_SIZE];
    struct stat facts;
    bool is_path = strchr(name_or_path, '/');
    kdk_status status = is_path ? KDK_OK : kdki_locate_force(name_or_path, found);
    const char *file = is_path ? name_or_path : found;
    if (status) return status;
    if (!realpath(file, path) || stat(path, &facts) != 0)
        return FAIL(KDK_ERROR_PLUGIN, "cannot open the plugin %s: %s", file, strerror(errno));
    spell_path(path, facts.st_ino, spelling);
    return load(force, path, spelling);
}

kdk_status kdki_force_copy(kdk_force **copy, const kdk_force *force)
{
    kdk_force *made;
    kdk_status status = kdki_adopt(&made, &force->plugin, force->plugin.name, force);
    if (status) return status;
    made->callback = force->callback;
    made->callback_context = force->callback_context;
    if (force->path)
        status = hold_library(made, force->path, force->loaded_as,
                              dlopen(force->loaded_as, RTLD_NOW | RTLD_NOLOAD));
    if (!status) *copy = made;
    return status;
}
