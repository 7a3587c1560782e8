/* Loads plugins, and checks their descriptors before trusting any part of them. */
#include "force.h"

#include "memory.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <link.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The sizes in ABI 1. They stay when the structs grow. */
#define END_OF(type, member) (offsetof(type, member) + sizeof(((type *)0)->member))
#define FIRST_PLUGIN_SIZE (offsetof(kdk_plugin, kernels) + sizeof(void *))
#define FIRST_PARAMETER_SIZE END_OF(kdk_parameter, flags)
#define FIRST_KERNELS_SIZE END_OF(kdk_kernels, fused)

#define REFUSE(origin, cause) FAIL(KDK_ERROR_PLUGIN, "%s is not a usable kickdrift plugin: %s", origin, cause)

static const char *read_parameters(kdk_force *force)
{
    kdk_plugin *plugin = &force->plugin;
    if (plugin->parameter_count > KDK_MAX_PARAMETERS) return "it has more than 32 parameters";
    if (plugin->parameter_count && (!plugin->parameters || plugin->parameter_size < FIRST_PARAMETER_SIZE))
        return "its table of parameters is missing or too short";
    if (plugin->kind == KDK_LAW_PAIR && plugin->parameter_count == 0)
        return "a pair law needs a parameter for its sources' strength";
    for (size_t i = 0; i < plugin->parameter_count; i++) {
        kdk_parameter *parameter = &force->parameters[i];
        memcpy(parameter, (const char *)plugin->parameters + i * plugin->parameter_size,
               smaller(plugin->parameter_size, sizeof *parameter));
        if (!parameter->name || !parameter->dimension || !parameter->description)
            return "a parameter lacks its name, dimension or description";
        if (!isnan(parameter->default_value) && !kdki_parameter_allows(parameter, parameter->default_value))
            return "a parameter's default is outside its range";
    }
    plugin->parameters = force->parameters;
    plugin->parameter_size = sizeof(kdk_parameter);
    return NULL;
}

static const char *read_kernels(kdk_force *force)
{
    kdk_plugin *plugin = &force->plugin;
    if (!plugin->kernels || plugin->kernels_size < FIRST_KERNELS_SIZE)
        return "its table of kernels is missing or too short";
    uint32_t count = 0;
    for (size_t i = 0; i < plugin->kernels_count; i++) {
        const kdk_kernels *given = plugin->kernels[i];
        if (!given || !given->evaluate) return "a kernel is missing";
        if (given->backend >= BACKEND_COUNT || (given->width != 4 && given->width != 8))
            continue; /* a later release's */
        kdk_kernels *kept = &force->kernels[given->backend][given->width == 8];
        if (kept->evaluate) return "it lists a backend twice";
        memcpy(kept, given, smaller(plugin->kernels_size, sizeof *kept));
        force->present[count++] = kept;
    }
    if (!force->kernels[KDK_SCALAR][0].evaluate || !force->kernels[KDK_SCALAR][1].evaluate)
        return "it lacks the scalar backend in both widths";
    for (size_t i = 0; i < count; i++)
        if (!force->present[i]->potential != !force->present[0]->potential)
            return "only some of its backends have the potential";
    plugin->kernels = force->present;
    plugin->kernels_count = count;
    plugin->kernels_size = sizeof(kdk_kernels);
    return NULL;
}

static const char *read_descriptor(kdk_force *force, const kdk_plugin *descriptor)
{
    if (descriptor->abi_version == 0) return "its descriptor has no ABI version";
    if (descriptor->size < FIRST_PLUGIN_SIZE) return "its descriptor is too short";
    kdk_plugin *plugin = memcpy(&force->plugin, descriptor, smaller(descriptor->size, sizeof *plugin));
    plugin->size = sizeof *plugin;
    if (!plugin->name || !plugin->description || !plugin->formula)
        return "it lacks its name, description or formula";
    if (plugin->kind > KDK_LAW_PAIR || plugin->flags & ~(KDK_READS_TIME | KDK_READS_VELOCITY | KDK_PER_AXIS))
        return "it is a kind of law that this release does not know";
    uint32_t most_axes =
        plugin->kind == KDK_LAW_FIELDS || plugin->kind == KDK_LAW_PAIR ? 3 : KDK_MAX_DIMENSION;
    if (most_axes == 3 && plugin->flags & KDK_PER_AXIS) return "a law of fields or pairs cannot be per axis";
    if (plugin->min_dimension < 1 || plugin->min_dimension > plugin->max_dimension ||
        plugin->max_dimension > most_axes)
        return "the dimensions that it serves are impossible";
    const char *cause = read_parameters(force);
    return cause ? cause : read_kernels(force);
}

static kdk_status adopt(kdk_force **out, const kdk_plugin *descriptor, const char *origin)
{
    if (descriptor->abi_version > KDK_ABI_VERSION)
        return FAIL(KDK_ERROR_PLUGIN,
                    "%s needs plugin ABI %u, newer than this kickdrift's %d: upgrade kickdrift, or rebuild "
                    "the plugin",
                    origin, descriptor->abi_version, KDK_ABI_VERSION);
    kdk_force *force = calloc(1, sizeof *force);
    if (!force) return FAIL_MEMORY();
    const char *cause = read_descriptor(force, descriptor);
    if (cause) {
        free(force);
        return REFUSE(origin, cause);
    }
    *out = force;
    return KDK_OK;
}

kdk_status kdk_force_adopt(kdk_force **force, const kdk_plugin *descriptor)
{
    if (!force || !descriptor) return FAIL_NULL("force and descriptor");
    return adopt(force, descriptor, "the given descriptor");
}

/* dlopen reports another architecture's library as "No such file", and faults on one that was cut short. */
static kdk_status check_file(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) return REFUSE(path, "it is not a regular file");
    FILE *file = fopen(path, "rbe");
    if (!file) return FAIL(KDK_ERROR_PLUGIN, "cannot open the plugin %s: %s", path, strerror(errno));
    ElfW(Ehdr) header;
    bool is_elf = fread(&header, sizeof header, 1, file) == 1 && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    fclose(file);
    if (!is_elf) return REFUSE(path, "it is not a shared library; build a law into one with kickdrift-cc");

    extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden"))); /* our own, from the linker */
    if (header.e_machine != __ehdr_start.e_machine ||
        header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS])
        return REFUSE(path, "it was built for another architecture; rebuild it here with kickdrift-cc");
    if (header.e_shoff + (size_t)header.e_shnum * header.e_shentsize > (size_t)facts.st_size)
        return REFUSE(path, "the file is truncated");
    return KDK_OK;
}

/* Takes a reference to the library at path, for kdk_force_close to drop. */
static kdk_status hold_library(kdk_force *force, const char *path, void *library)
{
    force->library = library;
    force->path = strdup(path);
    if (force->path) return KDK_OK;
    kdk_force_close(force);
    return FAIL_MEMORY();
}

static kdk_status load(kdk_force **out, const char *path)
{
    /* The start-up code of a -ffast-math object turns subnormals off. */
    fenv_t hosts;
    fegetenv(&hosts);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    fesetenv(&hosts);
    if (!library) return REFUSE(path, dlerror());

    const kdk_plugin *descriptor = dlsym(library, "kdk_plugin_descriptor");
    kdk_force *force = NULL;
    kdk_status status = descriptor ? adopt(&force, descriptor, path)
                                   : REFUSE(path, "it does not export kdk_plugin_descriptor");
    if (status) {
        dlclose(library);
        return status;
    }
    status = hold_library(force, path, library);
    if (!status) *out = force;
    return status;
}

kdk_status kdk_force_open(kdk_force **force, const char *name_or_path)
{
    if (!force || !name_or_path) return FAIL_NULL("force and name_or_path");
    char found[PATH_MAX], path[PATH_MAX];
    bool is_path = strchr(name_or_path, '/');
    kdk_status status = is_path ? KDK_OK : kdki_locate_force(name_or_path, found);
    const char *file = is_path ? name_or_path : found;
    if (!status) status = check_file(file);
    /* dlopen knows a library by the name it was given, and "./law.so" is another file after a chdir. */
    return status ? status : load(force, realpath(file, path) ? path : file);
}

kdk_status kdki_force_copy(kdk_force **copy, const kdk_force *force)
{
    kdk_force *twin;
    kdk_status status = adopt(&twin, &force->plugin, force->plugin.name);
    if (status) return status;
    twin->callback = force->callback;
    twin->callback_context = force->callback_context;
    if (force->path) status = hold_library(twin, force->path, dlopen(force->path, RTLD_NOW | RTLD_NOLOAD));
    if (!status) *copy = twin;
    return status;
}

void kdk_force_close(kdk_force *force)
{
    if (!force) return;
    if (force->library) dlclose(force->library);
    free(force->path);
    free(force);
}

const kdk_plugin *kdk_force_describe(const kdk_force *force)
{
    return force ? &force->plugin : NULL;
}

const char *kdk_force_path(const kdk_force *force)
{
    return force ? force->path : NULL;
}

const backend *kdki_force_backend(const kdk_force *force, const backend *limit)
{
    const backend *best = kdki_backend_at(0), *next;
    for (size_t i = 1; (next = kdki_backend_at(i)) && next <= limit; i++)
        if (kernels_of(force, next, 4)->evaluate && kernels_of(force, next, 8)->evaluate) best = next;
    return best;
}
