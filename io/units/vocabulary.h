/* The units that have names, and their prefixes. */
#pragma once

#include <kickdrift.h>

/* CODATA 2018 and 2022. The IAU fixes the Sun's and the planets' GM, so their masses follow from this. */
#define NEWTONS_G 6.6743e-11

enum word_traits { TAKES_PREFIXES = 1, IS_SI = 2 };

/* Lists are separated by spaces. */
struct word {
    const char *symbols; /* in their exact case; the first is astropy's, and is the one that we write */
    const char *names;   /* in any case, and in the plural too */
    double size;         /* in m, s, kg and C */
    kdk_dimension dimension;
    unsigned traits;
};

struct prefix {
    const char *symbols, *name;
    double size;
};

/* Each ends with zeros. The first prefix is none. */
extern const struct word kdkio_words[];
extern const struct prefix kdkio_prefixes[];
