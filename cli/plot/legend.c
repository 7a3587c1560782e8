/* The names that a picture tells apart, and their colours. */
#include "cli/plot/chart.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include <kickdrift.h>

void legend_reserve_statuses(struct legend *legend)
{
    /* The commonest two get the colours that differ most. */
    legend_place(legend, kdk_body_status_name(KDK_BODY_OK));
    legend_place(legend, kdk_body_status_name(KDK_BODY_ESCAPED));
    for (int status = 0; status <= KDK_BODY_OUTSIDE; status++)
        legend_place(legend, kdk_body_status_name((kdk_body_status)status));
    memset(legend->used, 0, sizeof legend->used);
}

unsigned char legend_place(struct legend *legend, const char *name)
{
    int place = 0;
    while (place < legend->count && strncmp(legend->names[place], name, NAME_SIZE - 1) != 0) place++;
    if (place == legend->count && place < MOST_NAMES)
        snprintf(legend->names[legend->count++], NAME_SIZE, "%s", name);
    legend->used[place] = true;
    return (unsigned char)place;
}

const char *legend_name(const struct legend *legend, int place)
{
    return place == OTHER_NAMES ? "(others)" : *legend->names[place] ? legend->names[place] : "(blank)";
}

unsigned legend_colour(int place)
{
    return place == OTHER_NAMES ? GREY : distinct_colour(place);
}

/* The first are mostly Okabe and Ito's, for readers who are colour-blind. The rest go round the hues by the
 * golden angle, in three shades. */
unsigned distinct_colour(double index)
{
    static const unsigned first[] = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                     0xe69f00, 0x56b4e9, 0x7b52ab, 0x555555};
    if (!(index >= 0 && isfinite(index))) return GREY;
    if (index < 8) return first[(int)index];
    double hue = fmod(index * (3 - sqrt(5)) / 2, 1), brightest = 230 - 50 * fmod(index, 3);
    unsigned colour = 0;
    for (int channel = 0; channel < 3; channel++) {
        double share = 0.5 + cos(2 * M_PI * (hue - channel / 3.0));
        colour = colour << 8 | (unsigned)(brightest * fmin(fmax(share, 0), 1));
    }
    return colour;
}
