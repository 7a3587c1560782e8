/* A body's saved record: see docs/api.md. Version 3 is written, and versions 1 to 3 are read. */
#include "core/state/bodies.h"

#include <stdio.h>
#include <stdlib.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "saved records are little-endian"
#endif

#define LAYOUT_START "kickdrift records "
enum { RECORD_VERSION = 3, MAX_SAVED_ARRAYS = 64 };
/* A record's last byte is the body's status, with the version in its two high bits. Version 1 has 0 there. */
enum { VERSION_SHIFT = 6, STATUS_BITS = (1 << VERSION_SHIFT) - 1 };

typedef struct {
    const body_array *arrays[MAX_SAVED_ARRAYS];
    size_t offsets[MAX_SAVED_ARRAYS];
    size_t count, clock_offset, size;
    int version;
    bool has_short_clock; /* only its dt and time */
} record_layout;

static void lay_out_array(record_layout *layout, const body_array *array)
{
    layout->arrays[layout->count] = array;
    layout->offsets[layout->count++] = layout->size;
    layout->size += (size_t)array->rows * array->item_size;
}

static void lay_out_arrays(record_layout *layout, const kdk_system *system, unsigned mask, unsigned traits)
{
    for (const body_array *array = NULL; (array = kdki_next_array(&system->arrays, array));)
        if ((array->spec->traits & (layout->version < 3 ? mask | SAVED_SINCE_3 : mask)) == traits)
            lay_out_array(layout, array);
}

/* Before version 3, the arrays that version 1 lacks follow the clock, and those of step halving take the
 * place of half of it. */
static record_layout layout_of(const kdk_system *system, int version)
{
    const unsigned before_clock = version < 3 ? SAVED | SAVED_BY_1_0 : SAVED;
    record_layout layout = {.version = version, .has_short_clock = version < 3 && system->settings.halves};
    lay_out_arrays(&layout, system, before_clock, before_clock);
    const body_array *roughness = &system->arrays.at[ROUGHNESS];
    if (version >= 3 && system->settings.is_reviewed && roughness->data) lay_out_array(&layout, roughness);
    layout.clock_offset = layout.size;
    layout.size += layout.has_short_clock ? 2 * sizeof(double) : sizeof(body_clock);
    if (version < 3) lay_out_arrays(&layout, system, before_clock | SAVED_SINCE_3, SAVED);
    layout.size++;
    return layout;
}

size_t kdk_system_saved_size(const kdk_system *system)
{
    return system ? layout_of(system, RECORD_VERSION).size : 0;
}

static name_list describe(const kdk_system *system, int version)
{
    const record_layout layout = layout_of(system, version);
    name_list text;
    snprintf(text.text, sizeof text.text, LAYOUT_START "%d, %s, %d-D", version,
             kdk_precision_name(system->precision), system->dimension);
    for (size_t i = 0; i < layout.count; i++) {
        const body_array *array = layout.arrays[i];
        char entry[80];
        snprintf(entry, sizeof entry, "%s %dx%zu", array->name, array->rows, array->item_size);
        kdki_list_name(&text, entry);
        if (layout.offsets[i] + (size_t)array->rows * array->item_size == layout.clock_offset)
            kdki_list_name(&text, layout.has_short_clock ? "clock 2x8" : "clock 4x8");
    }
    kdki_list_name(&text, "status 1x1");
    return text;
}

const char *kdk_system_saved_layout(kdk_system *system)
{
    if (!system) return NULL;
    system->layout = describe(system, RECORD_VERSION);
    return system->layout.text;
}

kdk_status kdk_system_save(const kdk_system *system, size_t first, size_t count, void *records)
{
    TRY(kdki_check_bodies(system, first, count, records));
    const record_layout layout = layout_of(system, RECORD_VERSION);
    char *record = records;
    for (size_t body = first; body < first + count; body++, record += layout.size) {
        for (size_t i = 0; i < layout.count; i++)
            for (int row = 0; row < layout.arrays[i]->rows; row++)
                copy_item(record + layout.offsets[i], (size_t)row, array_row(layout.arrays[i], row), body,
                          layout.arrays[i]->item_size);
        body_clock clock = clock_of(system, body);
        clock.time = kdki_body_time(system, body);
        memcpy(record + layout.clock_offset, &clock, sizeof clock);
        record[layout.size - 1] = (char)(statuses_of(system)[body] | RECORD_VERSION << VERSION_SHIFT);
    }
    return KDK_OK;
}

typedef struct {
    body_clock clock; /* its time is the body's */
    int status;
} record_head;

static int version_of(char last_byte)
{
    const int bits = (uint8_t)last_byte >> VERSION_SHIFT;
    return bits ? bits : 1;
}

/* Version 1 has a whole clock, whose time is 0 unless the body has stopped, and no arrays after it. */
static record_head head_of(const record_layout *layout, const char *record)
{
    const char last = record[layout->size - 1];
    if (version_of(last) != layout->version ||
        (layout->version == 1 && layout->size != layout->clock_offset + sizeof(body_clock) + 1))
        return (record_head){.status = -1};
    record_head head = {.status = last & STATUS_BITS};
    if (layout->version == 2 && layout->has_short_clock) {
        double dt_and_time[2];
        memcpy(dt_and_time, record + layout->clock_offset, sizeof dt_and_time);
        head.clock = clock_from(dt_and_time[1], dt_and_time[0]);
    } else {
        memcpy(&head.clock, record + layout->clock_offset, sizeof head.clock);
    }
    if (layout->version == 1 && !is_stop(head.status)) head.clock.time = clock_now(head.clock);
    return head;
}

static bool is_sound(record_head head)
{
    const body_clock clock = head.clock;
    return isfinite(clock.origin) && isfinite(clock.dt) && isfinite(clock.time) && clock.steps >= 0 &&
           clock.steps <= MAX_STEPS && clock.steps == floor(clock.steps) &&
           head.status != KDK_BODY_NONFINITE && kdk_body_status_name(head.status);
}

static void restore_body(kdk_system *system, size_t body, const record_layout *layout, const char *record)
{
    record_head head = head_of(layout, record);
    for (size_t i = 0; i < layout->count; i++) {
        const body_array *array = layout->arrays[i];
        if (layout->version == 1 && layout->offsets[i] > layout->clock_offset) {
            kdki_blank_array(array, body, 1);
            continue;
        }
        for (int row = 0; row < array->rows; row++)
            copy_item(array_row(array, row), body, record + layout->offsets[i], (size_t)row,
                      array->item_size);
    }
    statuses_of(system)[body] = (uint8_t)head.status;
    if (is_stop(head.status)) {
        stop_times_of(system)[body] = head.clock.time;
        head.clock.time = clock_now(head.clock);
    }
    clocks_of(system)[body] = head.clock;
    system->has_dt |= !system->settings.adapts && head.clock.dt != 0;
}

static kdk_status check_layout(const kdk_system *system, const char *given)
{
    if (strncmp(given, LAYOUT_START, strlen(LAYOUT_START)) != 0)
        return FAIL(KDK_ERROR_ARGUMENT, "that is not the layout of kickdrift's records");
    const long version = strtol(given + strlen(LAYOUT_START), NULL, 10);
    if (version > RECORD_VERSION)
        return FAIL(KDK_ERROR_ARGUMENT, "the records are newer than this release reads; upgrade kickdrift");
    const name_list own = describe(system, version == 2 ? 2 : RECORD_VERSION);
    if (strcmp(given, own.text) == 0) return KDK_OK;
    return FAIL(
        KDK_ERROR_ARGUMENT,
        "the records were saved with other settings: they are \"%.900s\", and this system's are \"%s\"",
        given, own.text);
}

kdk_status kdk_system_restore_from(kdk_system *system, const char *layout, size_t first, size_t count,
                                   const void *records, size_t size)
{
    TRY(kdki_check_bodies(system, first, count, records));
    if (layout) TRY(check_layout(system, layout));
    USE_DEFAULT_FLOAT_MODE;
    const char *bytes = records;
    const record_layout found =
        layout_of(system, count && size ? version_of(bytes[size - 1]) : RECORD_VERSION);
    if (size != count * found.size)
        return FAIL(KDK_ERROR_ARGUMENT, "a system with these settings saves %zu bytes, not %zu",
                    count * kdk_system_saved_size(system), size);
    if (count == 0) return KDK_OK;
    bool stops = false;
    for (size_t i = 0; i < count; i++) {
        const record_head head = head_of(&found, bytes + i * found.size);
        if (!is_sound(head))
            return FAIL(KDK_ERROR_ARGUMENT,
                        "the record of body %zu is damaged, or was saved with other settings", first + i);
        stops |= is_stop(head.status);
    }
    TRY(kdki_need_own_array(system, CLOCKS));
    if (stops) TRY(kdki_need_own_array(system, STOP_TIMES));
    if (found.version < 3) kdki_reset_arrays(&system->arrays, SAVED_SINCE_3, first, count);
    for (size_t i = 0; i < count; i++) restore_body(system, first + i, &found, bytes + i * found.size);
    return revised(system, KDK_OK);
}

kdk_status kdk_system_restore(kdk_system *system, size_t first, size_t count, const void *records)
{
    return kdk_system_restore_from(system, NULL, first, count, records,
                                   count * kdk_system_saved_size(system));
}
