/* Bodies that come and go. Within the room that a system has, this keeps its plan. */
#include "core/state/columns.h"
#include "core/state/forces.h"
#include "core/state/outputs.h"
#include "core/state/radii.h"
#include "core/state/timing.h"

kdk_status kdk_system_reserve(kdk_system *system, size_t room)
{
    if (!system) return FAIL_NULL("system");
    if (room <= system->arrays.room) return KDK_OK;
    USE_DEFAULT_FLOAT_MODE;
    double bytes = 0;
    for (const body_array *array = system->arrays.at; array < system->arrays.at + system->arrays.count;
         array++)
        if (array->data) bytes += (double)array->item_size * array->rows;
    TRY(kdki_check_memory(bytes * (double)room, (double)room, "bodies"));
    return revised(system, kdki_make_room(&system->arrays, room));
}

size_t kdk_system_room(const kdk_system *system)
{
    return system ? system->arrays.room : 0;
}

/* The shared clock takes the present time along, should no body be left to tell it. */
static void set_count(kdk_system *system, size_t count)
{
    system->clock = kdki_leading_clock(system);
    system->count = system->arrays.bodies = count;
}

static kdk_status refuse_ensemble(const kdk_system *system)
{
    return is_ensemble(system)
               ? FAIL(KDK_ERROR_CONFLICT, "bodies cannot come or go once they are in `systems`")
               : KDK_OK;
}

kdk_status kdk_system_resize(kdk_system *system, size_t count)
{
    if (!system) return FAIL_NULL("system");
    TRY(refuse_ensemble(system));
    const size_t first = smaller(system->count, count), room = system->arrays.room;
    if (count > room) TRY(kdk_system_reserve(system, larger(count, room + room / 2)));
    set_count(system, count);
    for (int i = 0; i < system->arrays.count; i++)
        if (system->arrays.at[i].data) kdki_blank_array(&system->arrays.at[i], first, count - first);
    for (size_t body = first; clocks_of(system) && body < count; body++)
        clocks_of(system)[body] = system->clock;
    kdki_note_new_values(system, first, count - first);
    return KDK_OK;
}

static bool names_sources(const kdk_system *system)
{
    return system->settings.closest_count || kdki_find_output(system, "hit");
}

static bool disturbs_sources(const kdk_system *system, size_t count, const size_t *bodies)
{
    const term *pair = pair_term(system);
    for (size_t i = 0; pair && i < count; i++)
        if (kdki_has_number(system, pair, bodies[i]) || kdki_has_number(system, pair, system->count - 1 - i))
            return true;
    return false;
}

kdk_status kdk_system_remove(kdk_system *system, size_t count, const size_t *bodies, kdk_move *moves,
                             size_t *move_count)
{
    if (!system || (count && !bodies)) return FAIL_NULL("system and bodies");
    TRY(refuse_ensemble(system));
    for (size_t i = 0; i < count; i++) {
        if (bodies[i] >= system->count)
            return FAIL(KDK_ERROR_ARGUMENT, "there is no body %zu: the system has %zu", bodies[i],
                        system->count);
        if (i && bodies[i] <= bodies[i - 1])
            return FAIL(KDK_ERROR_ARGUMENT,
                        "the bodies to remove must be in rising order, but %zu follows %zu", bodies[i],
                        bodies[i - 1]);
    }
    if (names_sources(system) && disturbs_sources(system, count, bodies))
        return FAIL(
            KDK_ERROR_CONFLICT,
            "closest and hit name sources by their rows, so no source can be removed, or be among the "
            "last bodies, which fill the gaps");
    size_t last = system->count, moved = 0;
    set_count(system, system->count - count);
    while (moved < count) {
        if (bodies[count - 1] == --last) {
            count--;
            continue;
        }
        kdki_copy_body(&system->arrays, bodies[moved], &system->arrays, last, 0);
        if (last >= system->unchecked[0] && last < system->unchecked[1])
            kdki_note_new_values(system, bodies[moved], 1);
        if (moves) moves[moved] = (kdk_move){last, bodies[moved]};
        moved++;
    }
    kdki_note_new_values(system, 0, 0);
    if (move_count) *move_count = moved;
    return KDK_OK;
}
