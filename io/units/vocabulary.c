/* UDUNITS' own database is not used: its parsec has 7 digits, its year is the tropical one, and the bits of a
 * run would depend on the release that is installed. These are the IAU's values of 2012 and 2015. */
#include "io/units/vocabulary.h"

#include <math.h>

#define AU 149597870700.0
#define JULIAN_YEAR 31557600.0
#define ELEMENTARY_CHARGE 1.602176634e-19

enum { SI = TAKES_PREFIXES | IS_SI };

/* clang-format off */
#define LENGTH {.length = 1}
#define TIME {.time = 1}
#define MASS {.mass = 1}
#define CHARGE {.charge = 1}
#define ENERGY {.mass = 1, .length = 2, .time = -2}
#define FLUX_DENSITY {.mass = 1, .charge = -1, .time = -1}
#define NUMBER {0}

const struct word kdkio_words[] = {
    {"m", "meter metre", 1, LENGTH, SI},
    {"au AU", "astronomical_unit", AU, LENGTH, 0},
    {"pc", "parsec", AU * 648000 / M_PI, LENGTH, TAKES_PREFIXES},
    {"lyr ly", "lightyear", 299792458 * JULIAN_YEAR, LENGTH, TAKES_PREFIXES},
    {"Angstrom AA Å Å", "angstrom", 1e-10, LENGTH, 0},
    {"micron", "micron", 1e-6, LENGTH, 0},
    {"solRad R_sun Rsun R☉", "", 6.957e8, LENGTH, 0},
    {"earthRad R_earth Rearth Rgeo R⊕", "", 6.3781e6, LENGTH, 0},
    {"jupiterRad R_jup Rjup R_jupiter Rjupiter R♃", "", 7.1492e7, LENGTH, 0},

    {"s sec", "second", 1, TIME, SI},
    {"min", "minute", 60, TIME, 0},
    {"h hr", "hour", 3600, TIME, 0},
    {"d", "day", 86400, TIME, 0},
    {"wk", "week", 604800, TIME, 0},
    {"yr", "year", JULIAN_YEAR, TIME, TAKES_PREFIXES},
    {"Hz", "hertz", 1, {.time = -1}, SI},

    {"kg", "kilogram", 1, MASS, IS_SI},
    {"g", "gram", 1e-3, MASS, SI},
    {"solMass M_sun Msun MSun Msol M_Sun M☉", "", 1.3271244e20 / NEWTONS_G, MASS, 0},
    {"earthMass M_earth Mearth Mgeo M⊕", "", 3.986004e14 / NEWTONS_G, MASS, 0},
    {"jupiterMass M_jup Mjup M_jupiter Mjupiter M♃", "", 1.2668653e17 / NEWTONS_G, MASS, 0},
    {"u Da", "dalton", 1.66053906892e-27, MASS, 0},

    {"C", "coulomb", 1, CHARGE, SI},
    {"A", "ampere", 1, {.charge = 1, .time = -1}, SI},
    {"V", "volt", 1, {.mass = 1, .length = 2, .charge = -1, .time = -2}, SI},
    {"T", "tesla", 1, FLUX_DENSITY, SI},
    {"G", "gauss", 1e-4, FLUX_DENSITY, TAKES_PREFIXES},
    {"N", "newton", 1, {.mass = 1, .length = 1, .time = -2}, SI},
    {"J", "joule", 1, ENERGY, SI},
    {"erg", "erg", 1e-7, ENERGY, 0},
    {"eV", "electronvolt", ELEMENTARY_CHARGE, ENERGY, TAKES_PREFIXES},
    {"W", "watt", 1, {.mass = 1, .length = 2, .time = -3}, SI},

    {"rad", "radian", 1, NUMBER, SI},
    {"deg °", "degree", M_PI / 180, NUMBER, 0},
    {"arcmin", "arcminute", M_PI / 10800, NUMBER, 0},
    {"arcsec", "arcsecond", M_PI / 648000, NUMBER, 0},
    {"mas", "milliarcsecond", M_PI / 648000e3, NUMBER, 0},
    {"uas µas μas", "microarcsecond", M_PI / 648000e6, NUMBER, 0},
    {"%", "percent", 0.01, NUMBER, 0},

    /* FITS' other year. It comes last and has few prefixes, since Pa is no time. */
    {"a", "annum", JULIAN_YEAR, TIME, 0},
    {"ka", "", 1e3 * JULIAN_YEAR, TIME, 0},
    {"Ma", "", 1e6 * JULIAN_YEAR, TIME, 0},
    {"Ga", "", 1e9 * JULIAN_YEAR, TIME, 0},
    {0},
};

const struct prefix kdkio_prefixes[] = {
    {"", "", 1},
    {"a", "atto", 1e-18}, {"f", "femto", 1e-15}, {"p", "pico", 1e-12}, {"n", "nano", 1e-9},
    {"u µ μ", "micro", 1e-6}, {"m", "milli", 1e-3}, {"c", "centi", 1e-2}, {"d", "deci", 1e-1},
    {"k", "kilo", 1e3}, {"M", "mega", 1e6}, {"G", "giga", 1e9}, {"T", "tera", 1e12}, {"P", "peta", 1e15},
    {0},
};
/* clang-format on */
