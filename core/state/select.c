#include "select.h"

#include "core/state/bodies.h"
#include "core/state/derivatives.h"

void kdki_copy_settings(settings *to, const settings *from)
{
    *to = *from;
    if (to->derivatives) to->derivatives->holders++;
    for (int i = 0; i < USER_EVENTS; i++) kdki_hold_force(to->event_laws[i]);
}

static void convert_state(kdk_system *part, const kdk_system *whole, const size_t *bodies)
{
    for (state_part which = PART_X; which <= PART_V; which++)
        for (int axis = 0; axis < part->dimension; axis++)
            for (size_t i = 0; i < part->count; i++)
                kdki_set_state_value(part, which, axis, i,
                                     kdki_state_value(whole, which, axis, bodies ? bodies[i] : i));
}

kdk_status kdki_select(kdk_system **out, const kdk_system *whole, const size_t *bodies, size_t count,
                       int precision)
{
    const bool everything = precision == WITH_EVERYTHING;
    TEMPORARY kdk_system *part = NULL;
    if (download_bodies(whole)) return KDK_ERROR_BACKEND;
    TRY(kdk_system_create(&part, everything && !bodies ? whole->arrays.room : count, whole->dimension,
                          everything ? whole->precision : (kdk_precision)precision));
    array_list *list = &part->arrays;
    part->count = list->bodies = count;
    part->clock = whole->clock;
    part->has_dt = whole->has_dt;
    part->settings.backend = whole->settings.backend;
    part->settings.threads = whole->settings.threads;
    if (everything) {
        part->tally = whole->tally;
        part->crossings.width = whole->crossings.width;
        kdki_inherit_warnings(&part->warnings, &whole->warnings);
        kdki_copy_settings(&part->settings, &whole->settings);
    }
    for (int i = 0; i < whole->arrays.count; i++) {
        const body_array *from = &whole->arrays.at[i];
        if (i >= OWN_ARRAYS) TRY(kdki_list_array(list, from->spec, from->name, from->rows));
        if (i == STATE && part->precision != whole->precision) {
            convert_state(part, whole, bodies);
        } else if (from->data && (everything || i == STATE || from->spec->traits & DEFINES_MOTION) &&
                   !(i == NEXT_MEMBERS && bodies)) {
            TRY(kdki_fill_array(list, &list->at[i]));
            kdki_gather_array(&list->at[i], from, bodies, count);
            list->at[i].idle = from->idle;
        }
    }
    TRY(kdki_copy_terms(&part->terms, &whole->terms, whole->dimension));
    *out = keep_temporary(&part);
    return KDK_OK;
}

kdk_status kdk_system_copy(kdk_system **copy, const kdk_system *system)
{
    if (!copy || !system) return FAIL_NULL("copy and system");
    return kdki_select(copy, system, NULL, system->count, WITH_EVERYTHING);
}
