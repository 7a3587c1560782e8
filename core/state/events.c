#include "events.h"

#include "core/law/turning.h"

static kdk_status set_event(kdk_system *system, const char *name, const char *text)
{
    USE_DEFAULT_FLOAT_MODE;
    if (!text) {
        kdki_drop_settings(&system->settings, name);
        return revised(system, KDK_OK);
    }
    event parsed;
    kdk_force *law;
    kdk_status status = kdki_parse_event(&parsed, &law, text, system->dimension);
    if (!status) status = kdki_keep_law(&system->settings, name, &parsed, sizeof parsed, law);
    kdk_force_close(law);
    return revised(system, status);
}

kdk_status kdk_system_set_section(kdk_system *system, const char *event)
{
    return system ? set_event(system, SECTION, event) : FAIL_NULL("system");
}

kdk_status kdk_system_stop_when(kdk_system *system, const char *event)
{
    if (!system) return FAIL_NULL("system");
    kdk_status status = event ? kdki_need_own_array(system, STOP_TIMES) : KDK_OK;
    return status ? status : set_event(system, STOP_WHEN, event);
}

kdk_status kdk_system_crossings(kdk_system *system, size_t *count, const double **rows)
{
    if (!system || !count || !rows) return FAIL_NULL("system, count and rows");
    kdki_sort_crossings(&system->crossings, 0);
    if (system->crossings.is_lacking)
        return FAIL(KDK_ERROR_MEMORY, "out of memory for the section's crossings, so some are lost");
    *count = system->crossings.count;
    *rows = system->crossings.rows;
    return KDK_OK;
}

void kdk_system_clear_crossings(kdk_system *system)
{
    if (!system) return;
    system->crossings.count = 0;
    system->crossings.is_lacking = false;
}

kdk_status kdki_check_event(const kdk_system *system, const char *name)
{
    const event *given = kdki_settings_of(&system->settings, name);
    const kdk_force *law = kdki_law_of(&system->settings, name);
    const bool reads_v = given && (given->kind == RADIAL_EVENT || given->variable >= system->dimension ||
                                   (law && law->plugin.flags & KDK_READS_VELOCITY));
    if (!reads_v || !kdk_system_is_first_order(system)) return KDK_OK;
    return FAIL(KDK_ERROR_CONFLICT, "the event needs velocities, and a first-order system has none");
}

kdk_status kdki_check_frame(const kdk_system *system)
{
    const term *rule = kdki_term_of_kind(&system->terms, KDK_LAW_KINETIC);
    if (!rule) return kdki_check_turning(&system->terms, "the turning frame");
    return FAIL(KDK_ERROR_CONFLICT, "the turning frame has no velocities under %s, a kinetic rule",
                rule->force->plugin.name);
}

void kdki_pass_crossings(kdk_system *lookahead, kdk_system *step_starts)
{
    crossing_list *found = &lookahead->crossings;
    const size_t count = found->count, bytes = found->width * sizeof(double);
    found->count = 0;
    for (size_t i = 0; i < count; i++) {
        const double *row = found->rows + i * found->width;
        const double behind = clocks_of(step_starts)[(size_t)row[0]].time,
                     ahead = clocks_of(lookahead)[(size_t)row[0]].time;
        const bool is_to_come = behind < ahead ? row[1] > behind : behind > ahead && row[1] < behind;
        double *place = kdki_add_crossings(is_to_come ? found : &step_starts->crossings, 1);
        if (place) memmove(place, row, bytes);
    }
    step_starts->crossings.is_lacking |= found->is_lacking;
}
