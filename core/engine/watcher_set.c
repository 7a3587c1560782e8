#include "watcher_set.h"

static bool is_on(const watcher *watcher, const kdk_system *system)
{
    for (const array_spec *spec = watcher->tracks; spec && spec->name; spec++)
        if (spec->output.name && kdki_find_array(&system->arrays, spec->name)) return true;
    return watcher->is_wanted && watcher->is_wanted(system);
}

watcher_set kdki_watchers_of(const kdk_system *system, const variant *variant, bool tracks_only)
{
    watcher_set set = {.count = 0};
    for (const watcher *const *each = variant->watchers; *each; each++) {
        if (!is_on(*each, system) || (tracks_only && !(*each)->tracks)) continue;
        set.at[set.count++] = *each;
        set.needs |= WATCHES | (*each)->needs;
    }
    return set;
}

watcher_set kdki_part_of(const watcher_set *all, bool acts_on_sources)
{
    watcher_set set = {.count = 0};
    for (const watcher *const *each = all->at; each < all->at + all->count; each++) {
        if (!((*each)->needs & ACTS_ON_SOURCES) == acts_on_sources) continue;
        set.at[set.count++] = *each;
        set.needs |= WATCHES | (*each)->needs;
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

static const array_spec *find_quantity(const char *name, size_t length, const watcher **owner)
{
    const array_spec *spec;
    for (size_t i = 0; (spec = quantity_at(i, owner)); i++)
        if (strlen(spec->output.name) == length && strncmp(name, spec->output.name, length) == 0) break;
    return spec;
}

static kdk_status need_track(kdk_system *system, const array_spec *spec)
{
    return revised(system,
                   kdki_need_array(&system->arrays, spec,
                                   spec->rows_per_axis ? spec->rows_per_axis * system->dimension : 1));
}

/* What a quantity brings is made before it, since showing it may read those. Two may bring each other. */
/* NOLINTNEXTLINE(misc-no-recursion): it never returns to the bringer */
static kdk_status start_tracking(kdk_system *system, const watcher *owner, const array_spec *quantity,
                                 const array_spec *bringer)
{
    kdk_status status = KDK_OK;
    for (const array_spec *spec = owner->tracks; !status && spec->name; spec++)
        if (!spec->output.name) status = need_track(system, spec);
    for (size_t i = 0; !status && i < COUNT_OF(quantity->brings) && quantity->brings[i]; i++) {
        const watcher *other;
        const array_spec *brought = find_quantity(quantity->brings[i], strlen(quantity->brings[i]), &other);
        if (brought != bringer) status = start_tracking(system, other, brought, quantity);
    }
    if (!status) status = need_track(system, quantity);
    if (!status) kdki_blank_array(kdki_find_array(&system->arrays, quantity->name), 0, system->count);
    return status;
}

kdk_status kdk_system_track(kdk_system *system, const char *quantity)
{
    if (!system || !quantity) return FAIL_NULL("system and quantity");
    const char *colon = strchr(quantity, ':');
    const watcher *owner;
    const array_spec *spec = find_quantity(quantity, strcspn(quantity, ":"), &owner);
    if (!spec || (colon && !owner->track_with)) {
        name_list choices = {""};
        for (size_t i = 0; kdk_tracked_name(i); i++) kdki_list_name(&choices, kdk_tracked_name(i));
        return FAIL(KDK_ERROR_ARGUMENT, "unknown quantity to track '%s'; choose from %s", quantity,
                    choices.text);
    }
    if (owner->check_track) TRY(owner->check_track(system, spec));
    return owner->track_with ? revised(system, owner->track_with(system, colon ? colon + 1 : NULL))
                             : start_tracking(system, owner, spec, NULL);
}
