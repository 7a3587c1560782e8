#include "watching.h"

static bool is_on(const watcher *watcher, const kdk_system *system)
{
    for (const array_spec *spec = watcher->tracks; spec && spec->name; spec++)
        if (spec->output.name && kdki_find_array(&system->arrays, spec->name)) return true;
    return watcher->settings && kdki_settings_of(&system->settings, watcher->settings);
}

watcher_set kdki_watchers_of(const kdk_system *system)
{
    watcher_set set = {.count = 0};
    for (const watcher *const *each = variant_of(system)->watchers; *each; each++) {
        if (!is_on(*each, system)) continue;
        set.at[set.count++] = *each;
        set.traits |= (*each)->traits;
    }
    return set;
}

static const array_spec *quantity_at(size_t index, const watcher **owner)
{
    for (const watcher *const *each = kdki_variant(kdki_backend_at(0), sizeof(float))->watchers;
         (*owner = *each); each++)
        for (const array_spec *spec = (*each)->tracks; spec && spec->name; spec++)
            if (spec->output.name && index-- == 0) return spec;
    return NULL;
}

const char *kdk_tracked_name(size_t index)
{
    const watcher *owner;
    const array_spec *quantity = quantity_at(index, &owner);
    return quantity ? quantity->output.name : NULL;
}

static kdk_status start_tracking(kdk_system *system, const watcher *owner, const array_spec *quantity)
{
    kdk_status status = owner->check_track ? owner->check_track(system, quantity) : KDK_OK;
    for (const array_spec *spec = owner->tracks; !status && spec->name; spec++)
        if (!spec->output.name) status = revised(system, kdki_need_array(&system->arrays, spec, 1));
    if (!status) status = kdki_need_array(&system->arrays, quantity, 1);
    if (!status) kdki_blank_array(kdki_find_array(&system->arrays, quantity->name), 0, system->count);
    return revised(system, status);
}

kdk_status kdk_system_track(kdk_system *system, const char *quantity)
{
    if (!system || !quantity) return FAIL_NULL("system and quantity");
    name_list choices = {""};
    const watcher *owner;
    const array_spec *spec;
    for (size_t i = 0; (spec = quantity_at(i, &owner)); i++) {
        if (strcmp(quantity, spec->output.name) == 0) return start_tracking(system, owner, spec);
        kdki_list_name(&choices, spec->output.name);
    }
    return FAIL(KDK_ERROR_ARGUMENT, "unknown quantity to track '%s'; choose from %s", quantity, choices.text);
}
