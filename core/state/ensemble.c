#include "ensemble.h"

#include "core/state/columns.h"
#include "core/state/forces.h"
#include "core/state/members.h"
#include "core/state/radii.h"
#include "core/state/restart_point.h"

#include <stdlib.h>

typedef struct {
    double label;
    size_t body;
} labelled;

static int by_label_and_body(const void *a, const void *b)
{
    const labelled *first = a, *second = b;
    if (first->label != second->label) return first->label < second->label ? -1 : 1;
    return (first->body > second->body) - (first->body < second->body);
}

static size_t size_of_system(const labelled *first, const labelled *end)
{
    const labelled *next = first;
    while (next < end && next->label == first->label) next++;
    return (size_t)(next - first);
}

void kdk_system_expect_members(kdk_system *system, int most)
{
    if (most > system->settings.most_members) system->settings.most_members = most;
}

kdk_status kdki_group_bodies(kdk_system *system, const char *column)
{
    int place;
    TRY(kdki_find_column(system, column, &place));
    if (system->settings.derivatives)
        return FAIL(KDK_ERROR_CONFLICT, "`systems` changes what `derivatives` means, so set it first");
    TRY(download_bodies(system));
    SCRATCH labelled *sorted = kdki_array_create(system->count, sizeof *sorted);
    if (!sorted) return FAIL_MEMORY();
    for (size_t body = 0; body < system->count; body++) {
        sorted[body] = (labelled){column_at(system, place)[body], body};
        if (isnan(sorted[body].label))
            return FAIL(KDK_ERROR_ARGUMENT, "body %zu is in no system: its '%.80s' is nan", body, column);
    }
    qsort(sorted, system->count, sizeof *sorted, by_label_and_body);
    const labelled *const end = sorted + system->count;
    size_t size, most = 1;
    for (const labelled *first = sorted; first < end; first += size, most = larger(most, size))
        if ((size = size_of_system(first, end)) > MOST_MEMBERS)
            return FAIL(KDK_ERROR_ARGUMENT, "the system %.17g has %zu members, and the limit is %d",
                        first->label, size, MOST_MEMBERS);

    TRY(kdki_need_own_array(system, NEXT_MEMBERS));
    double *next = (double *)system->arrays.at[NEXT_MEMBERS].data;
    for (const labelled *first = sorted; first < end; first += size) {
        size = size_of_system(first, end);
        for (size_t m = 0; m < size; m++) next[first[m].body] = (double)first[(m + 1) % size].body;
    }
    kdk_system_expect_members(system, (int)most);
    if (system->settings.stop_within > 0) TRY(kdki_need_array(&system->arrays, &kdki_hits, 1));
    return revised(system, kdki_use_restart_points(system, false));
}
