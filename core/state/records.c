/* A body's saved record: see docs/api.md. Settings that release 1.0 had keep the size of its unversioned
 * records, because programs read those by kdk_system_saved_size. */
#include "core/state/bodies.h"

#include <stdio.h>
#include <stdlib.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "saved records are little-endian"
#endif

#define LAYOUT_START "kickdrift records "
enum { RECORD_VERSION = 2, VERSIONED = 0x80, MAX_SAVED_ARRAYS = 64 };

/* A record is arrays, a clock, more arrays, and a last byte with the status plus VERSIONED. */
typedef struct {
    const body_array *arrays[MAX_SAVED_ARRAYS];
    size_t offsets[MAX_SAVED_ARRAYS];
    size_t count, clock_offset, size;
    bool counts_steps; /* or else the clock is only its dt and time, since every call restarts it */
} record_layout;

static void lay_out_arrays(record_layout *layout, const kdk_system *system, unsigned traits)
{
    for (const body_array *array = NULL; (array = kdki_next_array(&system->arrays, array));) {
        if ((array->spec->traits & (SAVED | SAVED_BY_1_0)) != traits) continue;
        layout->arrays[layout->count] = array;
        layout->offsets[layout->count++] = layout->size;
        layout->size += (size_t)array->rows * array->item_size;
    }
}

static size_t clock_size(const record_layout *layout)
{
    return layout->counts_steps ? sizeof(body_clock) : 2 * sizeof(double);
}

static record_layout layout_of(const kdk_system *system)
{
    record_layout layout = {.counts_steps = !system->settings.halves};
    lay_out_arrays(&layout, system, SAVED | SAVED_BY_1_0);
    layout.clock_offset = layout.size;
    layout.size += clock_size(&layout);
    lay_out_arrays(&layout, system, SAVED);
    layout.size++;
    return layout;
}

size_t kdk_system_saved_size(const kdk_system *system)
{
    return system ? layout_of(system).size : 0;
}

static name_list describe(const kdk_system *system)
{
    const record_layout layout = layout_of(system);
    name_list text;
    snprintf(text.text, sizeof text.text, LAYOUT_START "%d, %s, %d-D", RECORD_VERSION,
             kdk_precision_name(system->precision), system->dimension);
    for (size_t i = 0; i < layout.count; i++) {
        const body_array *array = layout.arrays[i];
        char entry[80];
        snprintf(entry, sizeof entry, "%s %dx%zu", array->name, array->rows, array->item_size);
        kdki_list_name(&text, entry);
        if (layout.offsets[i] + (size_t)array->rows * array->item_size == layout.clock_offset)
            kdki_list_name(&text, layout.counts_steps ? "clock 4x8" : "clock 2x8");
    }
    kdki_list_name(&text, "status 1x1");
    return text;
}

const char *kdk_system_saved_layout(kdk_system *system)
{
    if (!system) return NULL;
    system->layout = describe(system);
    return system->layout.text;
}

kdk_status kdk_system_save(const kdk_system *system, size_t first, size_t count, void *records)
{
    kdk_status status = kdki_check_bodies(system, first, count, records);
    if (status) return status;
    const record_layout layout = layout_of(system);
    char *record = records;
    for (size_t body = first; body < first + count; body++, record += layout.size) {
        for (size_t i = 0; i < layout.count; i++)
            for (int row = 0; row < layout.arrays[i]->rows; row++)
                copy_item(record + layout.offsets[i], (size_t)row, array_row(layout.arrays[i], row), body,
                          layout.arrays[i]->item_size);
        body_clock clock = clock_of(system, body);
        clock.time = kdki_body_time(system, body);
        const double brief[] = {clock.dt, clock.time};
        memcpy(record + layout.clock_offset, layout.counts_steps ? (const void *)&clock : brief,
               clock_size(&layout));
        record[layout.size - 1] = (char)(statuses_of(system)[body] | VERSIONED);
    }
    return KDK_OK;
}

typedef struct {
    body_clock clock; /* its time is the body's */
    int status;
    bool versioned;
} record_head;

/* An unversioned record has a whole clock, whose time is 0 unless the body has stopped, and no later arrays.
 */
static record_head head_of(const record_layout *layout, const char *record)
{
    const uint8_t last = (uint8_t)record[layout->size - 1];
    record_head head = {.status = last & ~VERSIONED, .versioned = last & VERSIONED};
    double brief[2];
    memcpy(brief, record + layout->clock_offset, sizeof brief);
    head.clock = clock_from(brief[1], brief[0]);
    if (head.versioned && !layout->counts_steps) return head;
    if (layout->size != layout->clock_offset + sizeof head.clock + 1 && !head.versioned)
        return (record_head){.status = -1};
    memcpy(&head.clock, record + layout->clock_offset, sizeof head.clock);
    if (!head.versioned && !is_stop(head.status)) head.clock.time = clock_now(head.clock);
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
        if (!head.versioned && layout->offsets[i] > layout->clock_offset) {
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
}

kdk_status kdk_system_restore(kdk_system *system, size_t first, size_t count, const void *records)
{
    kdk_status status = kdki_check_bodies(system, first, count, records);
    if (status || count == 0) return status;
    USE_DEFAULT_FLOAT_MODE;
    const record_layout layout = layout_of(system);
    const char *bytes = records;
    bool stops = false;
    for (size_t i = 0; i < count; i++) {
        const record_head head = head_of(&layout, bytes + i * layout.size);
        if (!is_sound(head))
            return FAIL(KDK_ERROR_ARGUMENT,
                        "the record of body %zu is damaged, or was saved with other settings", first + i);
        stops |= is_stop(head.status);
    }
    status = kdki_need_own_array(system, CLOCKS);
    if (!status && stops) status = kdki_need_own_array(system, STOP_TIMES);
    for (size_t i = 0; !status && i < count; i++)
        restore_body(system, first + i, &layout, bytes + i * layout.size);
    return revised(system, status);
}

static kdk_status check_layout(const kdk_system *system, const char *given)
{
    const name_list own = describe(system);
    if (strcmp(given, own.text) == 0) return KDK_OK;
    if (strncmp(given, LAYOUT_START, strlen(LAYOUT_START)) != 0)
        return FAIL(KDK_ERROR_ARGUMENT, "that is not the layout of kickdrift's records");
    if (strtol(given + strlen(LAYOUT_START), NULL, 10) > RECORD_VERSION)
        return FAIL(KDK_ERROR_ARGUMENT, "the records are newer than this release reads; upgrade kickdrift");
    return FAIL(
        KDK_ERROR_ARGUMENT,
        "the records were saved with other settings: they are \"%.900s\", and this system's are \"%s\"",
        given, own.text);
}

kdk_status kdk_system_restore_from(kdk_system *system, const char *layout, size_t first, size_t count,
                                   const void *records, size_t size)
{
    kdk_status status = kdki_check_bodies(system, first, count, records);
    if (!status && layout) status = check_layout(system, layout);
    if (status) return status;
    const size_t expected = count * kdk_system_saved_size(system);
    if (size == expected) return kdk_system_restore(system, first, count, records);
    return FAIL(KDK_ERROR_ARGUMENT, "a system with these settings saves %zu bytes, not %zu", expected, size);
}
