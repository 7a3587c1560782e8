#include "turning.h"

#include "core/law/changes.h"

#include <math.h>

/* A law's own speed and the host's add up, unless one is per body. */
static turning turning_of(const term *term)
{
    turning own = {NULL, 0, 0, NULL, NULL};
    bool explains_time = false;
    for (size_t k = 0; k <= speed_place(term); k++) {
        const bool follows = term->tables.histories[k], is_own = term->columns[k] != NO_COLUMN;
        if (!holds_speed(term, k)) {
            if (follows) own.changing = term->force;
            continue;
        }
        explains_time |= k < speed_place(term);
        if (!follows && !is_own && term->values[k] == 0) continue;
        if (follows || (own.term && (is_own || isnan(own.speed)))) own.odd = term->force;
        own = (turning){term, k, is_own ? NAN : own.speed + term->values[k], own.odd, own.changing};
    }
    if (term->tables.center || has_placing(term, TILT_ANGLE) ||
        (term->force->plugin.flags & KDK_READS_TIME && !explains_time))
        own.changing = term->force;
    return own;
}

static bool turn_alike(turning a, turning b)
{
    return isnan(a.speed) ? isnan(b.speed) && a.term->columns[a.argument] == b.term->columns[b.argument]
                          : a.speed == b.speed;
}

turning kdki_turning_of(const term_list *terms)
{
    turning all = {NULL, 0, 0, NULL, NULL};
    for (size_t i = 0; i < terms->count; i++) {
        const turning own = turning_of(terms->at[i]);
        if (!all.term) all = (turning){own.term, own.argument, own.speed, all.odd, all.changing};
        if (!all.odd) all.odd = own.term && !turn_alike(all, own) ? own.term->force : own.odd;
        if (!all.changing) all.changing = own.changing;
    }
    return all;
}

kdk_status kdki_check_turning(const term_list *terms, const char *need)
{
    const turning all = kdki_turning_of(terms);
    if (!all.term)
        return FAIL(KDK_ERROR_CONFLICT, "%s needs a force that turns: bar, or any with a pattern_speed",
                    need);
    for (size_t i = 0; i < terms->count; i++)
        if (has_placing(terms->at[i], TILT_ANGLE) && turning_of(terms->at[i]).term)
            return FAIL(KDK_ERROR_CONFLICT, "%s needs all that turns to do so about z, and %s is tilted",
                        need, terms->at[i]->force->plugin.name);
    if (!all.odd) return KDK_OK;
    return FAIL(KDK_ERROR_CONFLICT,
                "%s needs one constant pattern speed for all that turns, and that of %s differs or changes",
                need, all.odd->plugin.name);
}
