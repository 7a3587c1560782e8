#include "opencl.h"

#include <dlfcn.h>
#include <pthread.h>

static opencl functions;
static bool is_loaded;

/* Symbols are looked up in the whole process, so that a debugger such as oclgrind can put its own first. */
static void load(void)
{
    dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_GLOBAL);
    is_loaded = true;
#define FIND(name) is_loaded &= (*(void **)&functions.name = dlsym(RTLD_DEFAULT, "cl" #name)) != NULL;
    EACH_OPENCL_FUNCTION(FIND)
}

const opencl *kdki_opencl(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded ? &functions : NULL;
}
