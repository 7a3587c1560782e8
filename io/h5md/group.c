#include "io/h5md/group.h"

#include "io/base/failure.h"

struct choices {
    const struct input *input;
    int count;
    hid_t first;
    size_t used;
    char list[MESSAGE_SIZE / 2];
};

static herr_t add_choice(hid_t particles, const char *name, const H5L_info_t *link, void *context)
{
    (void)link;
    struct choices *choices = context;
    SCOPED_ID group = kdkio_h5_find(choices->input, particles, name);
    if (group < 0) return -1;
    htri_t has_position = H5Iget_type(group) == H5I_GROUP ? H5Lexists(group, "position", H5P_DEFAULT) : 0;
    if (has_position <= 0) return has_position;
    if (choices->used < sizeof choices->list)
        choices->used += (size_t)snprintf(choices->list + choices->used, sizeof choices->list - choices->used,
                                          "%s%s", choices->count ? ", " : "", name);
    if (choices->count++ == 0) H5Iinc_ref(choices->first = group);
    return 0;
}

bool kdkio_h5_choose_group(const struct input *input, hid_t file, hid_t *bodies)
{
    const char *wanted = input->options->group;
    SCOPED_ID particles = kdkio_h5_find(input, file, "particles");
    if (particles < 0) return false;
    const hid_t parent = !wanted ? 0 : *wanted == '/' ? file : particles;
    if (parent && (*bodies = kdkio_h5_find(input, parent, wanted))) return *bodies > 0;
    struct choices choices = {.input = input};
    bool listed = H5Iget_type(particles) != H5I_GROUP ||
                  H5Literate(particles, H5_INDEX_NAME, H5_ITER_INC, NULL, add_choice, &choices) >= 0;
    *bodies = choices.first;
    if (!listed) return kdkio_h5_damaged(input->name);
    if (wanted)
        return fail("%s has no `group` '%.200s'; in /particles it has %s", input->name, wanted,
                    choices.count ? choices.list : "none");
    if (!choices.count) return fail("%s is not H5MD: it has no /particles/GROUP/position", input->name);
    return choices.count == 1 ||
           fail("%s has several groups in /particles; name one with `group`: %s", input->name, choices.list);
}
