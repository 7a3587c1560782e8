/* Maps a whole file, for reading. It is inline since a plugin uses it, and links with no libkickdrift. */
#pragma once

#include <errno.h>
#include <io.h>

#define O_CLOEXEC O_NOINHERIT
#define O_NONBLOCK 0
#define MAP_FAILED NULL

/* <windows.h> would take names such as `near` and `far` from the source. */
void *CreateFileMappingA(intptr_t file, void *rights, unsigned access, unsigned high, unsigned low,
                         char *name);
void *MapViewOfFile(void *mapping, unsigned access, unsigned high, unsigned low, size_t size);
int UnmapViewOfFile(const void *bytes), CloseHandle(void *handle);

static inline void *map_whole_file(int descriptor)
{
    enum { PAGE_READONLY = 2, FILE_MAP_READ = 4 };
    void *mapping = CreateFileMappingA(_get_osfhandle(descriptor), NULL, PAGE_READONLY, 0, 0, NULL);
    void *bytes = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : NULL;
    if (mapping) CloseHandle(mapping);
    if (!bytes) errno = ENOMEM;
    return bytes;
}

#define mmap(place, size, access, sharing, descriptor, start) map_whole_file(descriptor)
#define munmap(bytes, size) UnmapViewOfFile(bytes)
