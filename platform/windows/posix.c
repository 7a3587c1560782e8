#include "posix.h"
#include "dlfcn.h"

#include <errno.h>
#include <stdbool.h>
#include <windows.h>

#undef fclose
#undef strtod

long kdki_sysconf(int name)
{
    enum { PAGE = 4096 };
    if (name == _SC_NPROCESSORS_ONLN) {
        DWORD_PTR allowed, all;
        const bool known = GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed;
        return known ? __builtin_popcountll(allowed) : (long)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    }
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    return name == _SC_PAGESIZE ? PAGE : (long)(memory.ullTotalPhys / PAGE);
}

char *kdki_realpath(const char *path, char *whole)
{
    if (!_fullpath(whole, path, PATH_MAX)) return NULL;
    for (char *mark = whole; (mark = strchr(mark, '\\'));) *mark = '/';
    return whole;
}

/* Exchanges the point and the host's mark, in a copy. */
double kdki_strtod(const char *text, char **end)
{
    char *copy = strdup(text), *rest = copy;
    const char mark = *localeconv()->decimal_point;
    for (char *at = copy; at && *at; at++) *at = *at == '.' ? mark : *at == mark ? '.' : *at;
    const double value = copy ? strtod(copy, &rest) : 0;
    if (end) *end = (char *)text + (rest - copy);
    free(copy);
    return value;
}

/* The stream is a temporary file, which is read back as it is closed. */
static _Thread_local struct {
    FILE *file;
    char **text;
    size_t *size;
} stream;

FILE *kdki_open_memstream(char **text, size_t *size)
{
    char folder[MAX_PATH], path[MAX_PATH];
    const bool is_named = GetTempPathA(MAX_PATH, folder) && GetTempFileNameA(folder, "kdk", 0, path);
    stream.text = text;
    stream.size = size;
    return stream.file = is_named ? fopen(path, "w+bTD") : NULL;
}

int kdki_fclose(FILE *file)
{
    if (file != stream.file) return fclose(file);
    stream.file = NULL;
    const size_t size = *stream.size = (size_t)ftell(file);
    char *text = *stream.text = calloc(size + 1, 1);
    const bool is_read = text && fseek(file, 0, SEEK_SET) == 0 && fread(text, 1, size, file) == size;
    return fclose(file) == 0 && is_read ? 0 : EOF;
}

/* The plugin's own folder is searched for the DLLs that it needs, and a failure opens no dialogue. */
void *kdki_dlopen(const char *path, int flags)
{
    (void)flags;
    char whole[PATH_MAX];
    DWORD hosts;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &hosts);
    void *library =
        LoadLibraryExA(_fullpath(whole, path, PATH_MAX) ? whole : path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    const DWORD cause = GetLastError();
    SetThreadErrorMode(hosts, NULL);
    SetLastError(cause);
    return library;
}

void *kdki_dlsym(void *library, const char *name)
{
    return (void *)GetProcAddress(library, name);
}

int kdki_dlclose(void *library)
{
    return !FreeLibrary(library);
}

const char *kdki_dlerror(void)
{
    const DWORD cause = GetLastError();
    static _Thread_local char text[64];
    snprintf(text, sizeof text, "Windows error %lu", cause);
    return cause == ERROR_MOD_NOT_FOUND    ? "it is missing, or a DLL that it needs is"
           : cause == ERROR_BAD_EXE_FORMAT ? "it is no DLL for this machine"
                                           : text;
}

int kdki_dladdr(const void *address, Dl_info *found)
{
    HMODULE library;
    const DWORD how = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    return GetModuleHandleExA(how, address, &library) &&
           GetModuleFileNameA(library, found->dli_fname, PATH_MAX);
}
