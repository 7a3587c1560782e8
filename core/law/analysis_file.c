#include "analysis_file.h"

#include "core/law/force_folders.h"
#include "platform/platform.h"

#include <dlfcn.h>
#include <kickdrift/analysis.h>
#include <limits.h>
#include <stdio.h>

kdk_status kdki_load_analysis(loaded_analysis *loaded, const char *name)
{
    char path[PATH_MAX], symbol[NAME_MAX];
    kdki_find_plugin(name, PLUGIN_SUFFIX ".analysis", path); /* or else dlopen says that it is missing */
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) return FAIL(KDK_ERROR_PLUGIN, "`%s` cannot load its plugin: %s", name, dlerror());
    loaded_analysis found = {.name = name};
    const kdk_analysis *widest = NULL;
    const backend *each;
    for (size_t i = 0; (each = kdki_backend_at(i)); i++) {
        snprintf(symbol, sizeof symbol, "kdk_analysis_%s_8", each->name);
        const kdk_analysis *own = dlsym(library, symbol);
        found.of_backend[each->id] = widest = own ? own : widest;
        if (!widest || widest->size != sizeof *widest || widest->output_count > KDK_MAX_ANALYSIS_OUTPUTS)
            return FAIL(KDK_ERROR_PLUGIN, "%s is no analysis of this release", path);
    }
    *loaded = found;
    return KDK_OK;
}
