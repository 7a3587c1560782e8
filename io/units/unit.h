/* A unit as a number times powers of named ones. It stays symbolic, so that it can be written again and that
 * what cancels does so exactly. */
#pragma once

#include <stdbool.h>

#include <kickdrift/io_private.h>

/* Only so many are read, which leaves room for products of them. */
enum { MOST_PARTS_READ = 6, MOST_PARTS = 3 * MOST_PARTS_READ };

struct unit {
    double number;
    int count;
    struct part {
        short word, prefix, power;
    } parts[MOST_PARTS];
};

#define UNIT_ONE ((struct unit){.number = 1})

/* unit · factor^power */
struct unit kdkio_unit_times(struct unit unit, const struct unit *factor, int power);
kdk_dimension kdkio_unit_dimension(const struct unit *unit);
/* In m, s, kg and C. */
double kdkio_unit_size(const struct unit *unit);
/* One `from`, measured in `to`, whatever their dimensions. */
double kdkio_unit_ratio(const struct unit *from, const struct unit *to);
bool kdkio_unit_is_si(const struct unit *unit);
/* As H5MD, FITS and astropy all read it: "kpc Myr-1". The number 1 alone is "". */
char *kdkio_unit_spell(char text[KDK_UNIT_SIZE], const struct unit *unit);

static inline bool same_dimension(kdk_dimension a, kdk_dimension b)
{
    return a.length == b.length && a.time == b.time && a.mass == b.mass && a.charge == b.charge;
}
