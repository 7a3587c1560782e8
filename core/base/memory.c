#include "memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 64, PAGE = 4096, HUGE_PAGE = 2 << 20 };

/* calloc rather than aligned_alloc: its untouched pages cost nothing, such as a first-order system's v. */
void *kdki_array_create(size_t count, size_t item_size)
{
    size_t bytes;
    if (count > SIZE_MAX / 2 || __builtin_mul_overflow(round_up(count, KDK_PADDING), item_size, &bytes) ||
        bytes > SIZE_MAX / 2)
        return NULL;
    unsigned char *block = calloc(1, bytes + ALIGNMENT);
    if (!block) return NULL;
#ifdef MADV_HUGEPAGE
    if (bytes > 2 * HUGE_PAGE)
        madvise(block + -(uintptr_t)block % HUGE_PAGE, bytes - HUGE_PAGE, MADV_HUGEPAGE);
#endif
    unsigned char offset = ALIGNMENT - (uintptr_t)block % ALIGNMENT;
    block[offset - 1] = offset;
    return block + offset;
}

void kdki_array_destroy(void *array)
{
    unsigned char *aligned = array;
    if (aligned) free(aligned - aligned[-1]);
}

/* A load waits for any earlier store whose address has the same low 12 bits, so rows are staggered. */
size_t kdki_row_stride(size_t count, size_t item_size)
{
    const size_t bytes = round_up(count, KDK_PADDING) * item_size;
    return bytes <= PAGE / 4 ? bytes + ALIGNMENT : round_up(bytes, PAGE) + 11 * ALIGNMENT;
}

kdk_status kdki_check_memory(double bytes, double count, const char *things)
{
    if (bytes < 1e8) return KDK_OK; /* not worth a system call */
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (bytes <= installed) return KDK_OK;
    return FAIL(KDK_ERROR_MEMORY, "%.0f %s need %.1f GB of memory, and this machine has %.1f GB", count,
                things, bytes / 1e9, installed / 1e9);
}
