#include "frozen.h"

bool kdki_make_frozen(frozen_set *set, size_t most, size_t rows)
{
    *set = (frozen_set){0, most, kdki_array_create(most, sizeof *set->bodies),
                        kdki_array_create(most * rows, sizeof *set->items)};
    return set->bodies && set->items;
}

void kdki_free_frozen(frozen_set *set)
{
    kdki_array_destroy(set->bodies);
    kdki_array_destroy(set->items);
}

static inline void exchange(const frozen_set *set, const kdk_system *system, bool back)
{
    uint64_t *items = set->items;
    for (const body_array *array = system->arrays.at; array < system->arrays.at + system->arrays.count;
         array++)
        for (int row = 0; row < carried_rows(array); row++, items += set->most)
            for (size_t i = 0; i < set->count; i++) {
                if (back)
                    copy_item(array_row(array, row), set->bodies[i], items, i, array->item_size);
                else
                    copy_item(items, i, array_row(array, row), set->bodies[i], array->item_size);
            }
}

bool kdki_freeze(frozen_set *set, const kdk_system *system, size_t first, size_t count)
{
    static const uint8_t all_ok[32];
    for (size_t from = first; from < first + count; from += sizeof all_ok) {
        if (memcmp(statuses_of(system) + from, all_ok, sizeof all_ok) == 0) continue;
        for (size_t body = from; body < smaller(from + sizeof all_ok, first + count); body++) {
            if (!is_stopped(system, body)) continue;
            if (set->count == set->most) {
                set->count = 0;
                return false;
            }
            set->bodies[set->count++] = body;
        }
    }
    exchange(set, system, false);
    return true;
}

void kdki_thaw(frozen_set *set, const kdk_system *system)
{
    exchange(set, system, true);
    set->count = 0;
}
