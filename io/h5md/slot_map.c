#include "io/h5md/slot_map.h"

#include <string.h>

struct entry {
    int64_t id;
    size_t slot;
};

static int64_t *read_ids(const struct h5_slot_map *slot_map, size_t sample)
{
    int64_t *ids = kdkio_allocate(slot_map->slots, sizeof *ids);
    struct rows all = {.frame = sample, .count = slot_map->slots};
    if (ids && kdkio_h5_read_values(&slot_map->id, all, slot_map->type, ids)) return ids;
    free(ids);
    return NULL;
}

static bool is_body(const struct h5_slot_map *slot_map, int64_t id)
{
    return !slot_map->has_fill || id != slot_map->fill;
}

/* Only a fill value that the writer chose marks an empty slot: HDF5's own, 0, is a common id. */
static bool inspect_ids(struct h5_slot_map *slot_map)
{
    SCOPED_ID type = H5Dget_type(slot_map->id.dataset), creation = H5Dget_create_plist(slot_map->id.dataset);
    bool integers = H5Tget_class(type) == H5T_INTEGER;
    H5D_fill_value_t fill;
    slot_map->type = integers && H5Tget_sign(type) == H5T_SGN_NONE ? H5T_NATIVE_UINT64 : H5T_NATIVE_INT64;
    slot_map->has_fill = integers && H5Pfill_value_defined(creation, &fill) >= 0 &&
                         fill == H5D_FILL_VALUE_USER_DEFINED &&
                         H5Pget_fill_value(creation, slot_map->type, &slot_map->fill) >= 0;
    return integers;
}

bool kdkio_h5_open_slot_map(const struct h5_state *state, struct h5_slot_map *slot_map)
{
    struct input *input = state->input;
    *slot_map =
        (struct h5_slot_map){.slots = input->count, .bodies = input->count, .last_sample = state->last};
    if (!kdkio_h5_find_element(input, state->bodies, "id", &slot_map->id)) return false;
    if (slot_map->id.rank != 1 || slot_map->id.shape[0] != slot_map->slots || !inspect_ids(slot_map)) {
        kdkio_h5_close_element(&slot_map->id);
        return true;
    }
    if (!kdkio_h5_ready_element(&slot_map->id, &state->reference)) return false;
    if (!slot_map->has_fill) return true;
    if (!(slot_map->last_ids = read_ids(slot_map, state->last))) return false;
    for (size_t slot = 0; slot < slot_map->slots; slot++)
        slot_map->bodies -= !is_body(slot_map, slot_map->last_ids[slot]);
    input->count = slot_map->bodies;
    return true;
}

static int compare_entries(const void *a, const void *b)
{
    int64_t first = ((const struct entry *)a)->id, second = ((const struct entry *)b)->id;
    return (first > second) - (first < second);
}

/* Takes each body's slot in the last frame to its slot among these ids. */
static bool follow_bodies(const struct h5_slot_map *slot_map, const int64_t *ids, size_t *slots)
{
    SCOPED(free_memory) struct entry *entries = kdkio_allocate(slot_map->slots, sizeof *entries);
    if (!entries) return false;
    for (size_t slot = 0; slot < slot_map->slots; slot++) entries[slot] = (struct entry){ids[slot], slot};
    qsort(entries, slot_map->slots, sizeof *entries, compare_entries);
    for (size_t *slot = slots; slot < slots + slot_map->bodies; slot++) {
        struct entry wanted = {.id = slot_map->last_ids[*slot]};
        if (ids[*slot] == wanted.id) continue;
        const struct entry *found =
            bsearch(&wanted, entries, slot_map->slots, sizeof wanted, compare_entries);
        *slot = found ? found->slot : H5_NO_SLOT;
    }
    return true;
}

static bool list_last_slots(const struct h5_slot_map *slot_map, size_t **slots)
{
    size_t *next = *slots = kdkio_allocate(slot_map->bodies, sizeof **slots);
    for (size_t slot = 0; next && slot < slot_map->slots; slot++)
        if (is_body(slot_map, slot_map->last_ids[slot])) *next++ = slot;
    return next != NULL;
}

bool kdkio_h5_find_slots(struct h5_slot_map *slot_map, size_t sample, size_t **slots)
{
    *slots = NULL;
    const struct h5_element *id = &slot_map->id;
    if (kdkio_h5_match(id, sample).sample == kdkio_h5_match(id, slot_map->last_sample).sample)
        return slot_map->bodies == slot_map->slots || list_last_slots(slot_map, slots);
    if (!slot_map->last_ids && !(slot_map->last_ids = read_ids(slot_map, slot_map->last_sample)))
        return false;
    SCOPED(free_memory) int64_t *ids = read_ids(slot_map, sample);
    if (!ids) return false;
    bool moved = memcmp(ids, slot_map->last_ids, slot_map->slots * sizeof *ids) != 0;
    return (!moved && slot_map->bodies == slot_map->slots) ||
           (list_last_slots(slot_map, slots) && (!moved || follow_bodies(slot_map, ids, *slots)));
}

bool kdkio_h5_loses_track(const struct h5_slot_map *slot_map, const struct h5_element *element)
{
    for (size_t sample = 1; slot_map->id.per_frame && element->matches && sample <= slot_map->last_sample;
         sample++) {
        if (kdkio_h5_match(element, sample).exact) continue;
        SCOPED(free_memory)
        int64_t *before = read_ids(slot_map, sample - 1), *ids = read_ids(slot_map, sample);
        if (!before || !ids || memcmp(ids, before, slot_map->slots * sizeof *ids) != 0) return true;
    }
    return false;
}

void kdkio_h5_close_slot_map(struct h5_slot_map *slot_map)
{
    kdkio_h5_close_element(&slot_map->id);
    free(slot_map->last_ids);
}
