#include "force.h"

#include "core/formula/formula.h"

#include <dlfcn.h>
#include <stdlib.h>

kdk_force *kdki_hold_force(const kdk_force *force)
{
    if (force) atomic_fetch_add(&((kdk_force *)force)->holders, 1);
    return (kdk_force *)force;
}

void kdk_force_close(kdk_force *force)
{
    for (kdk_force *original; force && atomic_fetch_sub(&force->holders, 1) == 1; force = original) {
        original = force->original;
        for (size_t i = 0; i < KDK_MAX_TABLES; i++) kdki_drop_table(force->own_tables[i]);
        if (force->library) dlclose(force->library);
        if (!original) kdki_free_formula(force->formula);
        free(force->converted_units);
        free(force);
    }
}

const kdk_plugin *kdk_force_describe(const kdk_force *force)
{
    return force ? &force->plugin : NULL;
}

const kdk_table_spec *kdk_force_table(const kdk_force *force, size_t index)
{
    return force && index < force->plugin.table_count ? &force->tables[index] : NULL;
}

const char *kdk_force_path(const kdk_force *force)
{
    return force && *force->path ? force->path : NULL;
}

const backend *kdki_force_backend(const kdk_force *force, const backend *limit)
{
    const backend *best = kdki_backend_at(0), *next;
    for (size_t i = 1; (next = kdki_backend_at(i)) && next <= limit; i++)
        if (kernels_of(force, next, 4)->evaluate && kernels_of(force, next, 8)->evaluate) best = next;
    return best;
}
