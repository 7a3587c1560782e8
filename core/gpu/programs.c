#include "programs.h"

#include "core/base/mix.h"

#include <kickdrift/private.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPTIONS "-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt -w"

static const char prelude[] =
    "#ifdef __CUDACC__ /* with -fmad=false */\n"
    "typedef long long i64; typedef unsigned long long u64;\n"
    "#define ENTRY extern \"C\" __global__\n"
    "#define GLOBAL\n"
    "#define THREAD ((u64)blockIdx.x * blockDim.x + threadIdx.x)\n"
    "#define atomic_inc(counter) atomicAdd(counter, 1)\n"
    "template <class T, class U> __device__ T same_bits(U u) { T t; memcpy(&t, &u, sizeof t); return t; }\n"
    "#define AS(T, name) same_bits<T>\n"
    "#else\n"
    "#pragma OPENCL FP_CONTRACT OFF\n"
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "typedef long i64; typedef ulong u64;\n"
    "#define ENTRY __kernel\n"
    "#define GLOBAL __global\n"
    "#define THREAD get_global_id(0)\n"
    "#define AS(T, name) name\n"
    "#endif\n"
    "typedef float f32; typedef double f64; typedef int i32; typedef unsigned u32;\n"
    "#define as_f32(x) AS(f32, as_float)(x)\n"
    "#define as_f64(x) AS(f64, as_double)(x)\n"
    "#define as_i32(x) AS(i32, as_int)(x)\n"
    "#define as_i64(x) AS(i64, as_long)(x)\n"
    "#define as_u32(x) AS(u32, as_uint)(x)\n"
    "#define as_u64(x) AS(u64, as_ulong)(x)\n"
    "#define KERNEL ENTRY void kickdrift(GLOBAL f32 *__restrict lanes, GLOBAL f64 *__restrict wides, \\\n"
    "    GLOBAL const f64 *__restrict shared, GLOBAL const f64 *__restrict tables, GLOBAL u32 *reports, \\\n"
    "    GLOBAL f64 *appended, u64 pitch, u64 first, u64 count)\n"
    "#define BODY const u64 i = first + THREAD; if (i >= count) return\n";

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) hash = mix(hash ^ ((const unsigned char *)bytes)[i]);
    return hash;
}

/* Makes the folder. False if there is no place for it. */
static bool path_in_cache(char path[PATH_MAX], uint64_t key, const char *suffix)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const bool has_own = cache && *cache == '/';
    if (!has_own && !home) return false;
    const int length = snprintf(path, PATH_MAX, "%s%s/kickdrift/%016llx%s", has_own ? cache : home,
                                has_own ? "" : "/.cache", (unsigned long long)key, suffix);
    for (char *slash = path; length < PATH_MAX && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    return length < PATH_MAX;
}

/* The file appears whole or not at all, since several ranks may write it at once. A cache may fail. */
static void keep(uint64_t key, const char *suffix, const void *head, size_t head_size, const void *rest,
                 size_t size)
{
    char path[PATH_MAX], draft[PATH_MAX];
    if (!path_in_cache(path, key, suffix) || !path_in_cache(draft, key, ".XXXXXX")) return;
    FILE *file = fdopen(mkstemp(draft), "wb");
    if (!file) return;
    const bool written = fwrite(head, 1, head_size, file) == head_size && fwrite(rest, 1, size, file) == size;
    if (fclose(file) != 0 || !written || rename(draft, path) != 0) unlink(draft);
}

/* A binary follows its hash, since a driver may crash on one that is damaged. */
static void keep_binary(uint64_t key, cl_program program)
{
    size_t size = 0;
    kdki_cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size ? malloc(size) : NULL;
    if (binary && !kdki_cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
        keep(key, ".bin", &(uint64_t){hash_bytes(key, binary, size)}, sizeof(uint64_t), binary, size);
    free(binary);
}

static cl_program load_binary(const gpu_device *device, uint64_t key)
{
    char path[PATH_MAX];
    struct stat about;
    uint64_t hash;
    FILE *file = path_in_cache(path, key, ".bin") ? fopen(path, "rb") : NULL;
    if (!file) return NULL;
    const bool has_hash = fstat(fileno(file), &about) == 0 && fread(&hash, sizeof hash, 1, file) == 1;
    const size_t size = has_hash ? (size_t)about.st_size - sizeof hash : 0;
    unsigned char *binary = size ? malloc(size) : NULL;
    cl_program program = NULL;
    if (binary && fread(binary, 1, size, file) == size && hash_bytes(key, binary, size) == hash)
        program = kdki_cl.CreateProgramWithBinary(device->context, 1, &device->id, &size,
                                                  (const unsigned char **)&binary, NULL, NULL);
    free(binary);
    fclose(file);
    if (!program || !kdki_cl.BuildProgram(program, 1, &device->id, OPTIONS, NULL, NULL)) return program;
    kdki_cl.ReleaseProgram(program);
    return NULL;
}

static kdk_status refuse_build(const gpu_device *device, cl_program program, int32_t error)
{
    size_t size = 0;
    if (program) kdki_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && size) kdki_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    kdki_set_message("the driver of %s could not build a kernel (OpenCL error %d): %.600s", device->name,
                     error, log ? log : "");
    free(log);
    if (program) kdki_cl.ReleaseProgram(program);
    return KDK_ERROR_BACKEND;
}

static kdk_status compile(const gpu_device *device, uint64_t key, const char *text, cl_program *program)
{
    keep(key, ".cl", prelude, strlen(prelude), text, strlen(text));
    int32_t error;
    *program =
        kdki_cl.CreateProgramWithSource(device->context, 2, (const char *[]){prelude, text}, NULL, &error);
    if (!error) error = kdki_cl.BuildProgram(*program, 1, &device->id, OPTIONS, NULL, NULL);
    if (error) return refuse_build(device, *program, error);
    keep_binary(key, *program);
    return KDK_OK;
}

static kdk_build_observer *_Atomic host;

void kdk_observe_builds(kdk_build_observer *observer)
{
    host = observer;
}

typedef struct {
    const char *device;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_done;
} ticker;

static void *tick(void *context)
{
    ticker *self = context;
    struct timespec next;
    clock_gettime(CLOCK_REALTIME, &next);
    int seconds = 0;
    pthread_mutex_lock(&self->lock);
    for (next.tv_sec += 2; !self->is_done;) {
        if (pthread_cond_timedwait(&self->changed, &self->lock, &next) == 0) continue;
        host(self->device, seconds += 2);
        next.tv_sec += 2;
    }
    pthread_mutex_unlock(&self->lock);
    if (seconds) host(self->device, 0);
    return NULL;
}

/* A driver tells nothing while it builds, so another thread counts the seconds. */
static kdk_status build(const gpu_device *device, uint64_t key, const char *text, cl_program *program)
{
    ticker clock = {device->name, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false};
    pthread_t thread;
    const bool ticks = host && pthread_create(&thread, NULL, tick, &clock) == 0;
    const kdk_status status =
        (*program = load_binary(device, key)) ? KDK_OK : compile(device, key, text, program);
    pthread_mutex_lock(&clock.lock);
    clock.is_done = true;
    pthread_cond_signal(&clock.changed);
    pthread_mutex_unlock(&clock.lock);
    if (ticks) pthread_join(thread, NULL);
    return status;
}

static kdk_status find_or_build(gpu_device *device, uint64_t key, const char *text, built_program **program)
{
    for (*program = device->programs; *program; *program = (*program)->next)
        if ((*program)->key == key) return KDK_OK;
    built_program *made = calloc(1, sizeof *made);
    const kdk_status status = made ? build(device, key, text, &made->handle) : FAIL_MEMORY();
    if (status) {
        free(made);
        return status;
    }
    made->key = key;
    made->next = device->programs;
    *program = device->programs = made;
    return KDK_OK;
}

kdk_status kdki_program_for(gpu_device *device, const char *text, built_program **program)
{
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    const char *const parts[] = {device->platform, device->name, device->driver, OPTIONS, prelude, text};
    uint64_t key = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) key = hash_bytes(key, parts[i], strlen(parts[i]) + 1);
    pthread_mutex_lock(&one_at_a_time);
    const kdk_status status = find_or_build(device, key, text, program);
    pthread_mutex_unlock(&one_at_a_time);
    return status;
}

void kdki_release_programs(gpu_device *device)
{
    for (built_program *program; (program = device->programs); free(program)) {
        device->programs = program->next;
        kdki_cl.ReleaseProgram(program->handle);
    }
}
