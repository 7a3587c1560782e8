/* What a system says about itself. Asked of NULL, each gives zero, NaN or NULL. */
#include "core/gpu/device.h"
#include "core/state/box.h"
#include "core/state/system.h"

size_t kdk_system_count(const kdk_system *system)
{
    return system ? system->count : 0;
}

int kdk_system_dimension(const kdk_system *system)
{
    return system ? system->dimension : 0;
}

kdk_precision kdk_system_precision(const kdk_system *system)
{
    return system ? system->precision : KDK_FLOAT32;
}

int64_t kdk_system_steps(const kdk_system *system)
{
    return system ? system->tally.steps : 0;
}

double kdk_system_body_steps(const kdk_system *system)
{
    if (system) download_bodies(system);
    return system ? system->tally.body_steps : 0;
}

const char *kdk_system_backend(const kdk_system *system)
{
    if (!system) return NULL;
    return system->settings.device ? system->settings.device->backend : system->settings.backend->name;
}

const char *kdk_system_force_backend(const kdk_system *system, size_t force)
{
    if (!system || force >= system->terms.count) return NULL;
    if (system->settings.device) return kdk_system_backend(system);
    return kdki_force_backend(system->terms.at[force]->force, system->settings.backend)->name;
}

int kdk_system_threads(const kdk_system *system)
{
    return system ? system->tally.threads_used : 0;
}

int kdk_system_conserves_energy(const kdk_system *system)
{
    return system && !kdki_force_without_potential(&system->terms) && !kdk_system_reads_time(system) &&
           !kdki_force_with(&system->terms, KDK_READS_VELOCITY) && !pair_law_of(system) &&
           !kdk_system_is_first_order(system) && !kdki_walls_take_energy(system);
}

const char *kdk_system_warning(const kdk_system *system, size_t index)
{
    return system && index < system->warnings.text_count ? system->warnings.texts[index] : NULL;
}
