/* A body's saved record. Checkpoints hold these, so the layout is kept for good: see docs/api.md. */
#include "system.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "saved records are little-endian"
#endif

/* A record is the lane values, then this without padding. */
typedef struct __attribute__((packed)) {
    double origin, dt, steps, stop_time;
    uint8_t status;
} record_tail;

enum { MAX_SAVED_ROWS = PART_COUNT * KDK_MAX_DIMENSION + TRACK_COUNT };

static size_t list_rows(const kdk_system *system, void **rows)
{
    size_t count = 0;
    for (int row = 0; row < system->row_count; row++) rows[count++] = row_at(system, row);
    for (int i = 0; i < TRACK_COUNT; i++)
        if (system->tracked[i]) rows[count++] = system->tracked[i];
    return count;
}

size_t kdk_system_saved_size(const kdk_system *system)
{
    void *rows[MAX_SAVED_ROWS];
    return system ? list_rows(system, rows) * system->width + sizeof(record_tail) : 0;
}

kdk_status kdk_system_save(const kdk_system *system, size_t first, size_t count, void *records)
{
    kdk_status status = kdki_check_bodies(system, first, count, records);
    if (status) return status;
    void *rows[MAX_SAVED_ROWS];
    size_t row_count = list_rows(system, rows);
    char *record = records;
    for (size_t body = first; body < first + count; body++) {
        for (size_t row = 0; row < row_count; row++) copy_item(record, row, rows[row], body, system->width);
        body_clock clock = clock_of(system, body);
        record += row_count * system->width;
        *(record_tail *)record = (record_tail){clock.origin, clock.dt, clock.steps,
                                               is_stopped(system, body) ? system->extras[STOP_TIME][body] : 0,
                                               system->status[body]};
        record += sizeof(record_tail);
    }
    return KDK_OK;
}

static bool is_sound(record_tail tail)
{
    return isfinite(tail.origin) && isfinite(tail.dt) && isfinite(tail.stop_time) && tail.steps >= 0 &&
           tail.steps <= MAX_STEPS && tail.steps == floor(tail.steps) && tail.status != KDK_BODY_NONFINITE &&
           kdk_body_status_name(tail.status);
}

kdk_status kdk_system_restore(kdk_system *system, size_t first, size_t count, const void *records)
{
    kdk_status status = kdki_check_bodies(system, first, count, records);
    if (status || count == 0) return status;
    USE_DEFAULT_FLOAT_MODE;
    void *rows[MAX_SAVED_ROWS];
    const size_t row_count = list_rows(system, rows), lane_bytes = row_count * system->width,
                 size = lane_bytes + sizeof(record_tail);

    bool stops = false;
    for (size_t i = 0; i < count; i++) {
        record_tail tail = *(const record_tail *)((const char *)records + i * size + lane_bytes);
        if (!is_sound(tail))
            return FAIL(KDK_ERROR_ARGUMENT,
                        "the record of body %zu is damaged, or was saved with other settings", first + i);
        stops |= tail.status == KDK_BODY_ESCAPED || tail.status == KDK_BODY_COLLIDED;
    }
    if ((status = kdki_need_clocks(system)) || (stops && (status = kdki_need_extra(system, STOP_TIME))))
        return status;

    const char *record = records;
    for (size_t body = first; body < first + count; body++, record += size) {
        for (size_t row = 0; row < row_count; row++) copy_item(rows[row], body, record, row, system->width);
        record_tail tail = *(const record_tail *)(record + lane_bytes);
        system->clocks[body] = (body_clock){tail.origin, tail.dt, tail.steps};
        system->status[body] = tail.status;
        if (stops) system->extras[STOP_TIME][body] = tail.stop_time;
    }
    system->landed_at = NAN;
    return KDK_OK;
}
