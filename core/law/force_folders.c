#include "force_folders.h"

#include "platform/platform.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char installed_folder[PATH_MAX] = PLUGIN_FOLDER;

/* Beside the shared library, so that a moved or staged installation finds its own forces.
 * It runs at load time because the library's path may be relative to that moment's working directory. */
__attribute__((constructor)) static void find_installed_folder(void)
{
    Dl_info library;
    char path[PATH_MAX];
    if (!dladdr(installed_folder, &library) || !realpath(library.dli_fname, path)) return;
    const char *file = strrchr(path, '/');
    if (strncmp(file + 1, LIBRARY_STEM, strlen(LIBRARY_STEM)) == 0)
        snprintf(installed_folder, sizeof installed_folder, "%.*s%s", (int)(file - path), path,
                 strrchr(PLUGIN_FOLDER, '/'));
}

const char *kdk_force_folder(void)
{
    return installed_folder;
}

/* The folders in the order of search. Empty entries, which a shell would take as ".", are passed over. */
static bool folder_at(size_t index, char *folder)
{
    const char *list = trusted_variable("KICKDRIFT_PLUGIN_PATH");
    const char *const mark = PATH_LIST_MARK;
    for (size_t length; list && (length = strcspn(list += strspn(list, mark), mark)); list += length)
        if (index-- == 0) return snprintf(folder, PATH_MAX, "%.*s", (int)length, list) > 0;
    return index == 0 && snprintf(folder, PATH_MAX, "%s", installed_folder) > 0;
}

/* The first name after `previous` in alphabetical order. Folders are small, and this needs no memory. */
static bool next_name(const char *previous, char *next)
{
    char folder[PATH_MAX], name[NAME_MAX + 1];
    *next = '\0';
    for (size_t i = 0; folder_at(i, folder); i++) {
        DIR *listing = opendir(folder);
        if (!listing) continue;
        for (const struct dirent *entry; (entry = readdir(listing));) {
            const char *ending = strrchr(entry->d_name, '.');
            if (!ending || strcmp(ending, PLUGIN_SUFFIX) != 0) continue;
            snprintf(name, sizeof name, "%.*s", (int)(ending - entry->d_name), entry->d_name);
            if (strcmp(name, previous) > 0 && (!*next || strcmp(name, next) < 0))
                memcpy(next, name, sizeof name);
        }
        closedir(listing);
    }
    return *next;
}

kdk_status kdk_force_list(void (*visit)(void *context, const char *name), void *context)
{
    if (!visit) return FAIL_NULL("visit");
    for (char previous[NAME_MAX + 1] = "", name[NAME_MAX + 1]; next_name(previous, name);
         memcpy(previous, name, sizeof name))
        visit(context, name);
    return KDK_OK;
}

static void list_name(void *list, const char *name)
{
    kdki_list_name(list, name);
}

bool kdki_find_plugin(const char *name, const char *ending, char *path)
{
    char folder[PATH_MAX];
    for (size_t i = 0; folder_at(i, folder); i++)
        if (snprintf(path, PATH_MAX, "%s/%s%s", folder, name, ending) < PATH_MAX && access(path, F_OK) == 0)
            return true;
    return false;
}

kdk_status kdki_locate_force(const char *name, char *path)
{
    if (kdki_find_plugin(name, PLUGIN_SUFFIX, path)) return KDK_OK;

    name_list choices = {""};
    kdk_force_list(list_name, &choices);
    if (!*choices.text)
        return FAIL(KDK_ERROR_ARGUMENT, "unknown force '%s'; there are none in KICKDRIFT_PLUGIN_PATH or %s",
                    name, installed_folder);
    return FAIL(KDK_ERROR_ARGUMENT,
                "unknown force '%s'; choose from %s, or give a path with a '/', such as ./law" PLUGIN_SUFFIX,
                name, choices.text);
}
