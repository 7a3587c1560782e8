/* What a system says about itself. Asked of NULL, each gives zero, NaN or NULL. */
#include "system.h"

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

double kdk_system_time(const kdk_system *system)
{
    if (!system) return NAN;
    USE_DEFAULT_FLOAT_MODE;
    if (!isnan(system->landed_at)) return system->landed_at;
    double time = clock_now(system->count ? clock_of(system, 0) : system->clock);
    for (size_t i = 1; system->clocks && i < system->count; i++)
        if (clock_now(system->clocks[i]) != time) return NAN;
    return time;
}

int64_t kdk_system_steps(const kdk_system *system)
{
    return system ? system->steps : 0;
}

double kdk_system_body_steps(const kdk_system *system)
{
    return system ? system->body_steps : 0;
}

const char *kdk_system_method(const kdk_system *system)
{
    return system ? system->settings.method->info.name : NULL;
}

const char *kdk_system_backend(const kdk_system *system)
{
    return system ? system->settings.backend->name : NULL;
}

const char *kdk_system_force_backend(const kdk_system *system, size_t force)
{
    if (!system || force >= system->term_count) return NULL;
    return kdki_force_backend(system->terms[force]->force, system->settings.backend)->name;
}

int kdk_system_threads(const kdk_system *system)
{
    return system ? system->threads_used : 0;
}

int kdk_system_is_first_order(const kdk_system *system)
{
    /* Rates are never mixed with other laws. */
    return system && system->term_count && system->terms[0]->force->plugin.kind == KDK_LAW_RATE;
}

int kdk_system_conserves_energy(const kdk_system *system)
{
    return system && !kdki_force_without_potential(system) &&
           !kdki_force_with(system, KDK_READS_TIME | KDK_READS_VELOCITY) &&
           !kdki_term_of_kind(system, KDK_LAW_PAIR) && !kdk_system_is_first_order(system);
}
