#include "io/h5md/roster.h"

#include <stdlib.h>
#include <string.h>

#include "io/base/buffer.h"
#include "io/base/failure.h"

struct entry {
    int64_t id;
    size_t slot;
};

static int64_t *read_ids(const struct h5_roster *roster, size_t sample)
{
    int64_t *ids = kdkio_allocate(roster->slots, sizeof *ids);
    struct rows all = {.frame = sample, .count = roster->slots};
    if (ids && kdkio_h5_read_values(&roster->id, &all, roster->type, ids)) return ids;
    free(ids);
    return NULL;
}

static bool is_body(const struct h5_roster *roster, int64_t id)
{
    return !roster->has_fill || id != roster->fill;
}

/* Only a fill value that the writer chose marks an empty slot: HDF5's own, 0, is a common id. */
static bool inspect_ids(struct h5_roster *roster)
{
    hid_t type = H5Dget_type(roster->id.dataset), creation = H5Dget_create_plist(roster->id.dataset);
    bool integers = H5Tget_class(type) == H5T_INTEGER;
    H5D_fill_value_t fill;
    roster->type = integers && H5Tget_sign(type) == H5T_SGN_NONE ? H5T_NATIVE_UINT64 : H5T_NATIVE_INT64;
    roster->has_fill = integers && H5Pfill_value_defined(creation, &fill) >= 0 &&
                       fill == H5D_FILL_VALUE_USER_DEFINED &&
                       H5Pget_fill_value(creation, roster->type, &roster->fill) >= 0;
    H5Pclose(creation);
    H5Tclose(type);
    return integers;
}

bool kdkio_h5_open_roster(struct input *input, hid_t bodies, const struct h5_sampling *leader,
                          size_t last_sample, struct h5_roster *roster)
{
    *roster = (struct h5_roster){.slots = input->count, .bodies = input->count, .last_sample = last_sample};
    if (!kdkio_h5_find_element(input, bodies, "id", &roster->id)) return false;
    if (roster->id.rank != 1 || roster->id.shape[0] != roster->slots || !inspect_ids(roster)) {
        kdkio_h5_close_element(&roster->id);
        return true;
    }
    if (!kdkio_h5_ready_element(input, &roster->id) || !kdkio_h5_align(input, leader, &roster->id))
        return false;
    if (!roster->has_fill) return true;
    if (!(roster->last_ids = read_ids(roster, last_sample))) return kdkio_h5_damaged(input->name);
    for (size_t slot = 0; slot < roster->slots; slot++)
        roster->bodies -= !is_body(roster, roster->last_ids[slot]);
    input->count = roster->bodies;
    return true;
}

static int compare_entries(const void *a, const void *b)
{
    int64_t first = ((const struct entry *)a)->id, second = ((const struct entry *)b)->id;
    return (first > second) - (first < second);
}

/* Takes each body's slot in the last frame to its slot among these ids. */
static bool follow_bodies(const struct h5_roster *roster, const int64_t *ids, size_t *slots)
{
    struct entry *entries = kdkio_allocate(roster->slots, sizeof *entries);
    if (!entries) return false;
    for (size_t slot = 0; slot < roster->slots; slot++) entries[slot] = (struct entry){ids[slot], slot};
    qsort(entries, roster->slots, sizeof *entries, compare_entries);
    for (size_t *slot = slots; slot < slots + roster->bodies; slot++) {
        struct entry wanted = {.id = roster->last_ids[*slot]};
        if (ids[*slot] == wanted.id) continue;
        const struct entry *found = bsearch(&wanted, entries, roster->slots, sizeof wanted, compare_entries);
        *slot = found ? found->slot : H5_NO_SLOT;
    }
    free(entries);
    return true;
}

static bool list_last_slots(const struct h5_roster *roster, size_t **slots)
{
    size_t *next = *slots = kdkio_allocate(roster->bodies, sizeof **slots);
    for (size_t slot = 0; next && slot < roster->slots; slot++)
        if (is_body(roster, roster->last_ids[slot])) *next++ = slot;
    return next != NULL;
}

bool kdkio_h5_find_slots(struct h5_roster *roster, size_t sample, size_t **slots)
{
    *slots = NULL;
    const struct h5_element *id = &roster->id;
    if (kdkio_h5_match(id, sample).sample == kdkio_h5_match(id, roster->last_sample).sample)
        return roster->bodies == roster->slots || list_last_slots(roster, slots);
    if (!roster->last_ids && !(roster->last_ids = read_ids(roster, roster->last_sample))) return false;
    int64_t *ids = read_ids(roster, sample);
    if (!ids) return false;
    bool moved = memcmp(ids, roster->last_ids, roster->slots * sizeof *ids) != 0;
    bool found = (!moved && roster->bodies == roster->slots) ||
                 (list_last_slots(roster, slots) && (!moved || follow_bodies(roster, ids, *slots)));
    free(ids);
    return found;
}

bool kdkio_h5_loses_track(const struct h5_roster *roster, const struct h5_element *element, bool *lost)
{
    *lost = false;
    if (!roster->id.per_frame || !element->matches) return true;
    int64_t *before = NULL;
    bool read = true;
    for (size_t sample = 0; read && !*lost && sample <= roster->last_sample; sample++) {
        int64_t *ids = read_ids(roster, sample);
        read = ids != NULL;
        *lost = ids && before && !kdkio_h5_match(element, sample).exact &&
                memcmp(ids, before, roster->slots * sizeof *ids) != 0;
        free(before);
        before = ids;
    }
    free(before);
    return read;
}

void kdkio_h5_close_roster(struct h5_roster *roster)
{
    kdkio_h5_close_element(&roster->id);
    free(roster->last_ids);
}
