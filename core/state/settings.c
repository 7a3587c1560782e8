#include "settings.h"

#include "core/law/force.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

settings kdki_default_settings(void)
{
    return (settings){.backend = kdki_widest_backend(), .end = NAN, .restitution = 1};
}

/* The owner's block, or else the first free one. */
static size_t place_of(const settings *all, const char *owner)
{
    size_t i = 0;
    while (i < MAX_SETTING_BLOCKS - 1 && all->blocks[i].data && strcmp(all->blocks[i].owner, owner) != 0) i++;
    return i;
}

const void *kdki_settings_of(const settings *all, const char *owner)
{
    return all->blocks[place_of(all, owner)].data;
}

const kdk_force *kdki_law_of(const settings *all, const char *owner)
{
    return all->blocks[place_of(all, owner)].law;
}

static void free_block(setting_block block)
{
    free(block.data);
    kdk_force_close(block.law);
}

kdk_status kdki_keep_law(settings *all, const char *owner, const void *data, size_t size,
                         const kdk_force *law)
{
    setting_block made = {owner, size, calloc(1, size), kdki_hold_force(law)},
                  *place = &all->blocks[place_of(all, owner)];
    kdk_status status = made.data ? KDK_OK : FAIL_MEMORY();
    if (!status) memcpy(made.data, data, size);
    free_block(status ? made : *place);
    if (!status) *place = made;
    return status;
}

kdk_status kdki_keep_settings(settings *all, const char *owner, const void *data, size_t size)
{
    return kdki_keep_law(all, owner, data, size, NULL);
}

void kdki_drop_settings(settings *all, const char *owner)
{
    const size_t place = place_of(all, owner);
    free_block(all->blocks[place]);
    memmove(all->blocks + place, all->blocks + place + 1,
            (MAX_SETTING_BLOCKS - 1 - place) * sizeof *all->blocks);
}

kdk_status kdki_copy_settings(settings *to, const settings *from)
{
    *to = *from;
    memset(to->blocks, 0, sizeof to->blocks);
    kdk_status status = KDK_OK;
    for (size_t i = 0; !status && i < MAX_SETTING_BLOCKS && from->blocks[i].data; i++)
        status = kdki_keep_law(to, from->blocks[i].owner, from->blocks[i].data, from->blocks[i].size,
                               from->blocks[i].law);
    return status;
}

bool kdki_same_settings(const settings *a, const settings *b)
{
    const size_t first = offsetof(settings, longest_step);
    bool same =
        a->method == b->method && a->tolerance == b->tolerance && a->halvings == b->halvings &&
        (a->end == b->end || (isnan(a->end) && isnan(b->end))) && a->direction == b->direction &&
        memcmp((const char *)a + first, (const char *)b + first, offsetof(settings, blocks) - first) == 0;
    for (size_t i = 0; same && i < MAX_SETTING_BLOCKS && (a->blocks[i].data || b->blocks[i].data); i++) {
        const void *other =
            a->blocks[i].data && b->blocks[i].data ? kdki_settings_of(b, a->blocks[i].owner) : NULL;
        same = other && memcmp(a->blocks[i].data, other, a->blocks[i].size) == 0;
    }
    return same;
}

void kdki_free_settings(settings *all)
{
    for (size_t i = 0; i < MAX_SETTING_BLOCKS; i++) free_block(all->blocks[i]);
}
