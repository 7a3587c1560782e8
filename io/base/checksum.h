/* Files under a running CRC-32. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct summed_file {
    FILE *file;
    const char *name;
    uint64_t size; /* so far */
    uint32_t checksum;
};

bool kdkio_summed_write(struct summed_file *summed, const void *bytes, size_t size);
/* Reads on until `size` bytes are summed or the file ends, and says which. */
bool kdkio_summed_read_to(struct summed_file *summed, uint64_t size);
bool kdkio_checksum_of_file(const char *path, uint32_t *checksum);
