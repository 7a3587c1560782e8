#include "members.h"

#include "core/state/forces.h"

int kdki_members_of(const kdk_system *system, size_t body, size_t members[MOST_MEMBERS])
{
    while (!is_last_member(system, body)) body = next_member(system, body);
    int count = 0;
    do members[count++] = body = next_member(system, body);
    while (!is_last_member(system, body));
    return count;
}

int kdki_moving_members(const kdk_system *system, size_t body, size_t members[MOST_MEMBERS])
{
    int moving = 0;
    for (int m = 0, count = kdki_members_of(system, body, members); m < count; m++)
        if (!is_stopped(system, members[m])) members[moving++] = members[m];
    return moving;
}

int kdki_member_number(const kdk_system *system, size_t body)
{
    int earlier = 0;
    for (size_t other = next_member(system, body); other != body; other = next_member(system, other))
        earlier += other < body;
    return earlier;
}

size_t kdki_star_member(const kdk_system *system, size_t body)
{
    size_t members[MOST_MEMBERS];
    for (int m = 0, count = kdki_members_of(system, body, members); m < count; m++)
        if (is_source(system, pair_law_of(system), members[m])) return members[m];
    return system->count;
}

void kdki_note_move(kdk_system *system, size_t first, size_t count)
{
    kdki_reset_arrays(&system->arrays, RESET_BY_MOVE, first, count);
    for (size_t body = first; is_ensemble(system) && body < first + count; body++)
        for (size_t other = next_member(system, body); other - first >= count;
             other = next_member(system, other))
            kdki_reset_arrays(&system->arrays, RESET_BY_MOVE, other, 1);
}
