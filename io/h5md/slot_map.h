/* Which body is in which slot of the datasets. With an `id`, slots may be empty and bodies may change slots.
 * The bodies are those of the last frame, in its order. */
#pragma once

#include <stdint.h>

#include "io/h5md/state.h"

#define H5_NO_SLOT SIZE_MAX

struct h5_slot_map {
    struct h5_element id;
    hid_t type; /* of ids in memory */
    bool has_fill;
    int64_t fill;
    size_t slots, bodies, last_sample;
    int64_t *last_ids; /* read when first needed */
};

/* Lowers the input's count from that of the slots to that of the bodies. */
bool kdkio_h5_open_slot_map(const struct h5_state *state, struct h5_slot_map *slot_map);
/* Each body's slot in a sample of the reference, for the caller to free; NULL if body i is in slot i. */
bool kdkio_h5_find_slots(struct h5_slot_map *slot_map, size_t sample, size_t **slots);
/* Whether the element lacks a sample at some step, in a file whose bodies change slots. Nothing then
 * says whose its values are. True after a failure too. */
bool kdkio_h5_loses_track(const struct h5_slot_map *slot_map, const struct h5_element *element);
void kdkio_h5_close_slot_map(struct h5_slot_map *slot_map);
