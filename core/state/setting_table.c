/* The settings of a system that are one number or one word, each as a row. */
#include "core/state/system.h"

typedef struct {
    const char *key;
    size_t member; /* in the settings: a double, or for a word its index, as an int */
    const char *words[4];
    double initial;
    /* Refuses a number, which `proposed` already holds, or makes ready for it. */
    kdk_status (*accept)(kdk_system *system, const settings *proposed, double value);
} setting;

static kdk_status accept_longest_step(kdk_system *system, const settings *proposed, double value)
{
    (void)proposed;
    if (value == 0 || in_lanes(system, value) > 0) return KDK_OK;
    return FAIL(KDK_ERROR_ARGUMENT, "the longest step must be positive, or 0 for no limit, not %g", value);
}

static kdk_status accept_most_steps(kdk_system *system, const settings *proposed, double value)
{
    (void)system, (void)proposed;
    if (value >= 0) return KDK_OK;
    return FAIL(KDK_ERROR_ARGUMENT, "the most steps must be positive, or 0 for the default");
}

static kdk_status accept_radius(kdk_system *system, const settings *proposed, double radius)
{
    if (!(radius > 0) || !isfinite(radius))
        return FAIL(KDK_ERROR_ARGUMENT, "a stopping radius must be positive and finite, not %g", radius);
    const double square = in_lanes(system, radius * radius);
    if (square == 0 || !isfinite(square))
        return FAIL(KDK_ERROR_RANGE,
                    "the square of the stopping radius %g is outside the range of %s: rescale the units",
                    radius, kdk_precision_name(system->precision));
    if (proposed->stop_beyond > 0 && proposed->stop_within >= proposed->stop_beyond)
        return FAIL(KDK_ERROR_CONFLICT, "stopping within %g and beyond %g leaves a body nowhere to move",
                    proposed->stop_within, proposed->stop_beyond);
    return kdki_need_own_array(system, STOP_TIMES);
}

static kdk_status accept_restitution(kdk_system *system, const settings *proposed, double value)
{
    (void)system, (void)proposed;
    if (value >= 0 && value <= 1) return KDK_OK;
    return FAIL(KDK_ERROR_ARGUMENT, "a restitution is from 0 to 1, not %g", value);
}

static const setting rows[] = {
    {"max_step", offsetof(settings, longest_step), .accept = accept_longest_step},
    {"max_steps", offsetof(settings, most_steps), .accept = accept_most_steps},
    {"stop_beyond", offsetof(settings, stop_beyond), .accept = accept_radius},
    {"stop_within", offsetof(settings, stop_within), .accept = accept_radius},
    {"frame", offsetof(settings, frame_turns), .words = {"inertial", "turning"}},
    {"restitution", offsetof(settings, restitution), .initial = 1, .accept = accept_restitution},
};

static size_t size_of(const setting *row)
{
    return row->words[0] ? sizeof(int) : sizeof(double);
}

settings kdki_default_settings(void)
{
    settings all = {.backend = kdki_widest_backend(), .end = NAN};
    for (const setting *row = rows; row < rows + COUNT_OF(rows); row++)
        if (!row->words[0]) memcpy((char *)&all + row->member, &row->initial, sizeof(double));
    return all;
}

bool kdki_same_table_values(const settings *a, const settings *b)
{
    for (const setting *row = rows; row < rows + COUNT_OF(rows); row++)
        if (memcmp((const char *)a + row->member, (const char *)b + row->member, size_of(row)) != 0)
            return false;
    return true;
}

static kdk_status set_word(kdk_system *system, const setting *row, const char *text)
{
    size_t count = 0, index;
    while (count < COUNT_OF(row->words) && row->words[count]) count++;
    const kdk_status status = kdki_choose(row->key, text, row->words, count, &index);
    if (!status) memcpy((char *)&system->settings + row->member, &(int){(int)index}, sizeof(int));
    return status;
}

static kdk_status set_number(kdk_system *system, const setting *row, double number)
{
    settings proposed = system->settings;
    memcpy((char *)&proposed + row->member, &number, sizeof number);
    const kdk_status status = row->accept(system, &proposed, number);
    if (!status) system->settings = proposed;
    return status;
}

kdk_status kdki_configure(kdk_system *system, const char *key, double number, const char *text)
{
    if (!system) return FAIL_NULL("system");
    USE_DEFAULT_FLOAT_MODE;
    const char *keys[COUNT_OF(rows)];
    for (size_t i = 0; i < COUNT_OF(rows); i++) keys[i] = rows[i].key;
    size_t index;
    const kdk_status status = kdki_choose("setting", key, keys, COUNT_OF(keys), &index);
    if (status) return status;
    const setting *row = &rows[index];
    return revised(system, row->words[0] ? set_word(system, row, text) : set_number(system, row, number));
}
