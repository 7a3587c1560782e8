#include "io/base/checksum.h"

#include <zlib.h>

#include "io/base/failure.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "checkpoints and journals are little-endian");

enum { CHUNK_SIZE = 65536 };

static void add(struct summed_file *summed, const void *bytes, size_t size)
{
    summed->checksum = (uint32_t)crc32_z(summed->checksum, bytes, size);
    summed->size += size;
}

bool kdkio_summed_write(struct summed_file *summed, const void *bytes, size_t size)
{
    if (!size) return true;
    if (fwrite(bytes, 1, size, summed->file) != size) return fail_errno("cannot write %s", summed->name);
    add(summed, bytes, size);
    return true;
}

bool kdkio_summed_read_to(struct summed_file *summed, uint64_t size)
{
    char chunk[CHUNK_SIZE];
    while (summed->size < size) {
        uint64_t left = size - summed->size;
        size_t got = fread(chunk, 1, left < sizeof chunk ? left : sizeof chunk, summed->file);
        if (!got) return false;
        add(summed, chunk, got);
    }
    return true;
}

bool kdkio_checksum_of_file(const char *path, uint32_t *checksum)
{
    struct summed_file summed = {.file = fopen(path, "rbe")};
    if (!summed.file) return fail_errno("cannot read %s", path);
    kdkio_summed_read_to(&summed, UINT64_MAX);
    fclose(summed.file);
    *checksum = summed.checksum;
    return true;
}
