#pragma once

enum { RTLD_NOW, RTLD_LOCAL };

typedef struct {
    char dli_fname[PATH_MAX];
} Dl_info;

void *kdki_dlopen(const char *path, int flags);
void *kdki_dlsym(void *library, const char *name);
int kdki_dlclose(void *library);
const char *kdki_dlerror(void);
int kdki_dladdr(const void *address, Dl_info *found);
#define dlopen kdki_dlopen
#define dlsym kdki_dlsym
#define dlclose kdki_dlclose
#define dlerror kdki_dlerror
#define dladdr kdki_dladdr
