/* A checkpoint holds all that a job needs to go on, but for its plugins. docs/files.md gives the format. */
#pragma once

#include <stdint.h>

#define CHECKPOINT_MAGIC "kickdrift ckpt\r\n"

enum { CHECKPOINT_VERSION = 2 };

/* Every format starts so, and ends with a CRC-32 of all before it. In this one there follow the size of the
 * notes, the notes, and each body's entry: its struct initial_energy, the size of its cells, its record, its
 * cells. */
struct checkpoint_header {
    char magic[sizeof CHECKPOINT_MAGIC - 1];
    uint32_t version, finished;
    uint64_t count;
};
