#include "select.h"

#include "core/state/bodies.h"

static void convert_state(kdk_system *part, const kdk_system *whole, const size_t *bodies)
{
    for (state_part which = PART_X; which <= PART_V; which++)
        for (int axis = 0; axis < part->dimension; axis++)
            for (size_t i = 0; i < part->count; i++)
                kdki_set_state_value(part, which, axis, i,
                                     kdki_state_value(whole, which, axis, bodies ? bodies[i] : i));
}

static kdk_status gather_arrays(kdk_system *part, const kdk_system *whole, const size_t *bodies,
                                bool everything)
{
    array_list *list = &part->arrays;
    for (int i = 0; i < whole->arrays.count; i++) {
        const body_array *from = &whole->arrays.at[i];
        kdk_status status =
            i < OWN_ARRAYS ? KDK_OK : kdki_list_array(list, from->spec, from->name, from->rows);
        if (status) return status;
        if (i == STATE && part->precision != whole->precision) {
            convert_state(part, whole, bodies);
        } else if (from->data && (everything || i == STATE || from->spec->traits & DEFINES_MOTION)) {
            if ((status = kdki_fill_array(list, &list->at[i]))) return status;
            kdki_gather_array(&list->at[i], from, bodies, part->count);
            list->at[i].idle = from->idle;
        }
    }
    return KDK_OK;
}

static kdk_status make_part(kdk_system **out, const kdk_system *whole, const size_t *bodies, size_t count,
                            kdk_precision precision, bool everything)
{
    kdk_system *part;
    if (download_bodies(whole)) return KDK_ERROR_BACKEND;
    kdk_status status = kdk_system_create(&part, everything && !bodies ? whole->arrays.room : count,
                                          whole->dimension, precision);
    if (status) return status;
    part->count = part->arrays.bodies = count;
    part->clock = whole->clock;
    part->settings.backend = whole->settings.backend;
    part->settings.threads = whole->settings.threads;
    if (everything) {
        part->tally = whole->tally;
        kdki_inherit_warnings(&part->warnings, &whole->warnings);
        status = kdki_copy_settings(&part->settings, &whole->settings);
    }
    if (!status) status = gather_arrays(part, whole, bodies, everything);
    if (!status) status = kdki_copy_terms(&part->terms, &whole->terms, whole->dimension);
    if (status)
        kdki_free_system(part);
    else
        *out = part;
    return status;
}

kdk_status kdki_select(kdk_system **out, const kdk_system *system, const size_t *bodies, size_t count,
                       kdk_precision precision)
{
    return make_part(out, system, bodies, count, precision, false);
}

kdk_status kdki_select_whole(kdk_system **out, const kdk_system *system, const size_t *bodies, size_t count)
{
    return make_part(out, system, bodies, count, system->precision, true);
}

kdk_status kdk_system_copy(kdk_system **copy, const kdk_system *system)
{
    if (!copy || !system) return FAIL_NULL("copy and system");
    return kdki_select_whole(copy, system, NULL, system->count);
}
