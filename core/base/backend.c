#include "backend.h"

#include "simd/cpu.h"

#include <string.h>

#define DESCRIBE(name, id, supported) {#name, id},
#define TEST(name, id, supported) supported,

static const backend built[] = {KDKI_EACH_BACKEND(DESCRIBE)};

const backend *kdki_backend_at(size_t index)
{
    const bool supported[] = {KDKI_EACH_BACKEND(TEST)};
    for (size_t i = 0; i < COUNT_OF(built); i++)
        if (supported[i] && index-- == 0) return &built[i];
    return NULL;
}

const char *kdk_backend_name(size_t index)
{
    const backend *found = kdki_backend_at(index);
    return found ? found->name : NULL;
}

const backend *kdki_widest_backend(void)
{
    size_t index = 0;
    while (kdki_backend_at(index + 1)) index++;
    return kdki_backend_at(index);
}

kdk_status kdki_find_backend(const char *name, const backend **found)
{
    static const char *const anywhere[] = {"auto", "scalar", "avx2", "avx512", "neon", "gpu"};
    size_t choice;
    TRY(kdki_choose("backend", name, anywhere, COUNT_OF(anywhere), &choice));

    name_list here = {"auto"};
    for (size_t i = 0; kdki_backend_at(i); i++) {
        const backend *candidate = kdki_backend_at(i);
        if (choice == 0 ? candidate == kdki_widest_backend() : strcmp(name, candidate->name) == 0) {
            *found = candidate;
            return KDK_OK;
        }
        kdki_list_name(&here, candidate->name);
    }
    return FAIL(KDK_ERROR_BACKEND, "this CPU cannot run the backend '%s'; choose from %s", name, here.text);
}
