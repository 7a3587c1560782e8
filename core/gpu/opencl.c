#include "opencl.h"

#include <dlfcn.h>
#include <unistd.h>

opencl kdki_cl;
static pid_t loader;

/* Symbols are looked up in the whole process, so that a debugger such as oclgrind can put its own first. */
bool kdki_load_opencl(void)
{
    dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_GLOBAL);
    loader = getpid();
    bool is_loaded = true;
#define FIND(name) is_loaded &= (*(void **)&kdki_cl.name = dlsym(RTLD_DEFAULT, "cl" #name)) != NULL;
    EACH_OPENCL_FUNCTION(FIND)
    return is_loaded;
}

bool kdki_is_forked(void)
{
    return loader != getpid();
}
