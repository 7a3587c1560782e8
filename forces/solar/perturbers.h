/* The Sun, the planets, the Moon, Pluto and 16 asteroids, as JPL's kernels give them: in au and days, about
 * the barycentre, on the axes of the ICRF, and at Julian dates in TDB. */
#pragma once

#define AU_IN_KM 149597870.7
#define OVER_C2 (1 / (173.14463267424034 * 173.14463267424034))

/* By their masses. The major ones come from the planets' kernel. */
enum { SUN, EARTH = 5, MOON = 9, MAJOR_BODIES = 11, PERTURBERS = 27 };
/* What relativity needs of a major body, after its state and gm: half its acceleration, and the part by which
 * the potential there and its speed weaken its pull. Both are over c². */
enum { PLACE_HALF_A = KDK_PLACE_GM + 1, PLACE_LACK = PLACE_HALF_A + 3 };

#ifndef KDK_RECORDS
#include "spk.h"

#include <time.h>

#define J2000 2451545.0
#define FIRST_ASTEROID 2000000
/* A radius is in km. A catalogue's orbit of a minor planet may start some thousand km from the kernel's. */
#define PLANET(name, number, radius)                                                                         \
    {                                                                                                        \
        name, number, (radius) / AU_IN_KM, 0.1 * (radius) / AU_IN_KM                                         \
    }
#define MINOR(name, number, radius)                                                                          \
    {                                                                                                        \
        name, number, (radius) / AU_IN_KM, 2e-4                                                              \
    }
#define ASTEROID(name, number, radius) MINOR(name, FIRST_ASTEROID + (number), radius)

/* From Mars on, a planet stands for the barycentre of it and its moons. */
static const kdk_source perturbers[PERTURBERS] = {
    {"Sun", 10, 695700 / AU_IN_KM, 0}, PLANET("Jupiter", 5, 71492),      PLANET("Saturn", 6, 60268),
    PLANET("Neptune", 8, 24764),       PLANET("Uranus", 7, 25559),       PLANET("Earth", 399, 6378.137),
    PLANET("Venus", 2, 6051.8),        PLANET("Mars", 4, 3396.19),       PLANET("Mercury", 1, 2440.53),
    PLANET("Moon", 301, 1737.4),       MINOR("Pluto", 9, 1188.3),        ASTEROID("Ceres", 1, 470),
    ASTEROID("Vesta", 4, 263),         ASTEROID("Pallas", 2, 256),       ASTEROID("Hygiea", 10, 217),
    ASTEROID("Davida", 511, 149),      ASTEROID("Interamnia", 704, 166), ASTEROID("Europa", 52, 160),
    ASTEROID("Sylvia", 87, 137),       ASTEROID("Eunomia", 15, 135),     ASTEROID("Juno", 3, 127),
    ASTEROID("Psyche", 16, 112),       ASTEROID("Camilla", 107, 127),    ASTEROID("Thisbe", 88, 109),
    ASTEROID("Iris", 7, 100),          ASTEROID("Euphrosyne", 31, 134),  ASTEROID("Cybele", 65, 132)};

enum { EARTH_AND_MOON = 3, MOST_PIECES = 8 };

/* The segments of one body, of which a later one overrides an earlier. */
typedef struct {
    size_t count;
    const spk_segment *pieces[MOST_PIECES];
} spk_path;

typedef struct {
    kdk_paths paths;
    spk_kernel planets, asteroids;
    kdk_source sources[PERTURBERS]; /* those that the kernels have */
    double gm[PERTURBERS];
    spk_path
        of[PERTURBERS + 1]; /* each about its centre, and last the barycentre of the Earth and the Moon */
} ephemeris;

static inline const spk_segment *piece_at(const spk_path *path, double t)
{
    for (size_t i = path->count; i--;)
        if (t >= path->pieces[i]->first && t <= path->pieces[i]->last) return path->pieces[i];
    return NULL;
}

static inline bool find_path(spk_path *path, const spk_kernel *kernel, int target, char *message)
{
    const int center = target > FIRST_ASTEROID ? perturbers[SUN].number : target > 100 ? EARTH_AND_MOON : 0;
    for (const spk_segment *each = kernel->segments; each < kernel->segments + kernel->count; each++) {
        if (each->target != target) continue;
        if (each->center != center)
            return REFUSE(message,
                          "%s gives body %d about body %d, where JPL's kernels give it about %d",
                          kernel->file,
                          target,
                          each->center,
                          center);
        if (path->count == MOST_PIECES)
            return REFUSE(message,
                          "%s has more than %d segments for body %d",
                          kernel->file,
                          MOST_PIECES,
                          target);
        path->pieces[path->count++] = each;
    }
    return path->count || target > FIRST_ASTEROID ||
           REFUSE(message,
                  "%s lacks body %d; planets= takes a kernel such as de440.bsp, and asteroids= sb441-n16.bsp",
                  kernel->file,
                  target);
}

/* Reads a number such as 2.95D-04. Without its point, the locale has no say in it. */
static inline double read_constant(const char *text)
{
    char whole[32], fraction[32], plain[96];
    int used = 0;
    if (sscanf(text, " %31[0-9].%31[0-9]%*1[DdEe]%n", whole, fraction, &used) != 2 || !used) return NAN;
    const double exponent = (double)strtol(text + used, NULL, 10) - (double)strlen(fraction);
    snprintf(plain, sizeof plain, "%s%se%.0f", whole, fraction, exponent);
    return strtod(plain, NULL);
}

/* The masses are among the comments of the planets' kernel, each after its name. The last list has all
 * digits. */
static inline bool read_masses(ephemeris *self, char *message)
{
    char keys[PERTURBERS][16], line[128];
    for (size_t i = 0; i < self->paths.count; i++) {
        const int number = self->sources[i].number;
        snprintf(keys[i], sizeof *keys, i < MAJOR_BODIES ? "GM%d" : "MA%04d", number % FIRST_ASTEROID);
    }
    strcpy(keys[SUN], "GMS"), strcpy(keys[EARTH], "GMB"), strcpy(keys[MOON], "EMRAT");
    for (size_t place = 0; spk_next_comment(&self->planets, &place, line, sizeof line);) {
        const char *name = line + strspn(line, " ");
        const size_t length = strcspn(name, " ");
        for (size_t i = 0; i < self->paths.count; i++)
            if (strncmp(name, keys[i], length) == 0 && !keys[i][length] && read_constant(name + length) > 0)
                self->gm[i] = read_constant(name + length);
    }
    for (size_t i = 0; i < self->paths.count; i++)
        if (!(self->gm[i] > 0 && self->gm[i] < (i == MOON ? 100 : 1e-3)))
            return REFUSE(message,
                          "%s does not give %.15s, for the mass of %s, in its comments, as de440.bsp does",
                          self->planets.file,
                          keys[i],
                          self->sources[i].name);
    const double both = self->gm[EARTH], ratio = self->gm[MOON];
    self->gm[EARTH] = both * ratio / (1 + ratio);
    self->gm[MOON] = both / (1 + ratio);
    return true;
}

static inline bool find_paths(ephemeris *self, char *message)
{
    size_t of_asteroids = 0;
    for (size_t i = 0; i < PERTURBERS; i++) {
        spk_path *path = &self->of[self->paths.count];
        if (!find_path(path,
                       i < MAJOR_BODIES ? &self->planets : &self->asteroids,
                       perturbers[i].number,
                       message))
            return false;
        if (path->count) self->sources[self->paths.count++] = perturbers[i];
        if (i >= MAJOR_BODIES) of_asteroids += path->count;
    }
    return (of_asteroids == self->asteroids.count ||
            REFUSE(message,
                   "%s has other bodies than the 16 asteroids of sb441-n16.bsp",
                   self->asteroids.file)) &&
           find_path(&self->of[PERTURBERS], &self->planets, EARTH_AND_MOON, message);
}

static inline void add_to_checksum(uint64_t *sum, const double *numbers, size_t count)
{
    for (const unsigned char *byte = (const void *)numbers; byte < (const unsigned char *)(numbers + count);
         byte++)
        *sum = (*sum ^ *byte) * 0x100000001b3;
}

/* Two ephemerides differ in every record, so one of each segment tells them apart. */
static inline void sum_up(ephemeris *self)
{
    kdk_paths *paths = &self->paths;
    add_to_checksum(&paths->checksum, self->gm, PERTURBERS);
    for (const spk_path *path = self->of; path <= self->of + PERTURBERS; path++)
        for (size_t i = 0; i < path->count; i++) {
            const spk_segment *piece = path->pieces[i];
            add_to_checksum(&paths->checksum, spk_record(piece, piece->count / 2), 2 + 3 * piece->terms);
        }
}

static inline void close_ephemeris(kdk_paths *paths)
{
    spk_close(&((ephemeris *)paths)->planets);
    spk_close(&((ephemeris *)paths)->asteroids);
    free(paths);
}

static inline kdk_paths *open_ephemeris(const char *const *files, char *message)
{
    ephemeris *self = calloc(1, sizeof *self);
    if (!self) return (void)REFUSE(message, "out of memory"), NULL;
    self->paths.sources = self->sources;
    if (!spk_open(&self->planets, files[0], message) ||
        (files[1] && !spk_open(&self->asteroids, files[1], message)) || !find_paths(self, message) ||
        !read_masses(self, message))
        return close_ephemeris(&self->paths), NULL;
    sum_up(self);
    return &self->paths;
}

typedef struct {
    char text[16];
} calendar_date;

static inline calendar_date date_of(double days_since_j2000)
{
    calendar_date date = {"no date"};
    if (!(fabs(days_since_j2000) < 1e8)) return date;
    const time_t seconds = (time_t)floor((days_since_j2000 + 10957.5) * 86400);
    struct tm parts;
    if (gmtime_r(&seconds, &parts)) strftime(date.text, sizeof date.text, "%Y-%m-%d", &parts);
    return date;
}

static inline bool refuse_date(const spk_path *path, double t, char *message)
{
    double first = INFINITY, last = -INFINITY;
    for (size_t i = 0; i < path->count; i++)
        first = fmin(first, path->pieces[i]->first), last = fmax(last, path->pieces[i]->last);
    return REFUSE(message,
                  "the Julian date %.15g (%s) is %s %s, which has %.15g to %.15g (%s to %s)",
                  J2000 + t,
                  date_of(t).text,
                  t > first && t < last ? "in a gap of" : "outside",
                  path->pieces[0]->file,
                  J2000 + first,
                  J2000 + last,
                  date_of(first).text,
                  date_of(last).text);
}

static inline bool check_path(const spk_path *path, double from, double to, char *message)
{
    if (!piece_at(path, to)) return refuse_date(path, to, message);
    for (double t = from; t <= to;) {
        const spk_segment *piece = piece_at(path, t);
        if (!piece) return refuse_date(path, t, message);
        for (size_t i = spk_record_at(piece, t), last = spk_record_at(piece, fmin(to, piece->last));
             i <= last;
             i++)
            if (!spk_is_sound(piece, i))
                return REFUSE(message,
                              "%s is damaged: the path of body %d breaks near the Julian date %.1f",
                              piece->file,
                              piece->target,
                              J2000 + piece->start + (double)i * piece->length);
        t = nextafter(piece->last, INFINITY);
    }
    return true;
}

static inline int check_ephemeris(const kdk_paths *paths, double from, double to, char *message)
{
    const ephemeris *self = (const ephemeris *)paths;
    for (const spk_path *path = self->of; path <= self->of + PERTURBERS; path++)
        if (path->count && !check_path(path, from - J2000, to - J2000, message)) return false;
    return true;
}

static inline void add_state(const spk_path *path, double t, double rest, spk_basis *basis, spk_dual state[3])
{
    const spk_segment *piece = piece_at(path, t);
    if (piece) spk_add_state(piece, t, rest, basis, state);
    for (int axis = 0; !piece && axis < 3; axis++) state[axis] = (spk_dual){NAN, NAN};
}

/* Relativity needs these to a few digits, so the pairs that lack one of the three heaviest bodies are left
 * out. */
static inline void add_fields(double *places)
{
    double *const end = places + MAJOR_BODIES * KDK_PLACE_SIZE;
    for (double *own = places; own < end; own += KDK_PLACE_SIZE) {
        const double *v = own + KDK_PLACE_V;
        /* NOLINTNEXTLINE(*.UndefinedBinaryOperatorResult): every major body has been placed */
        own[PLACE_LACK] = -2 * OVER_C2 * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
        for (int axis = 0; axis < 3; axis++) own[PLACE_HALF_A + axis] = 0;
    }
    for (double *heavy = places; heavy < places + 3 * KDK_PLACE_SIZE; heavy += KDK_PLACE_SIZE)
        for (double *own = heavy + KDK_PLACE_SIZE; own < end; own += KDK_PLACE_SIZE) {
            const double d[] = {own[0] - heavy[0], own[1] - heavy[1], own[2] - heavy[2]};
            const double over_r = 1 / sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]), depth = OVER_C2 * over_r;
            own[PLACE_LACK] += heavy[KDK_PLACE_GM] * depth;
            heavy[PLACE_LACK] += own[KDK_PLACE_GM] * depth;
            for (int axis = 0; axis < 3; axis++) {
                const double pull = d[axis] * (0.5 * depth * over_r * over_r);
                own[PLACE_HALF_A + axis] -= heavy[KDK_PLACE_GM] * pull;
                heavy[PLACE_HALF_A + axis] += own[KDK_PLACE_GM] * pull;
            }
        }
}

static inline void locate_perturbers(const kdk_paths *paths, size_t source, double date, double rest,
                                     double *places)
{
    const ephemeris *self = (const ephemeris *)paths;
    const bool wants_all = source == KDK_ALL_SOURCES;
    const double t = date - J2000;
    spk_basis basis;
    basis.s = NAN;
    spk_dual sun[3] = {0}, earth_and_moon[3] = {0};
    if (source >= MAJOR_BODIES) add_state(&self->of[SUN], t, rest, &basis, sun);
    if (wants_all || source == EARTH || source == MOON)
        add_state(&self->of[PERTURBERS], t, rest, &basis, earth_and_moon);
    double *place = places;
    for (size_t i = wants_all ? 0 : source; i < (wants_all ? paths->count : source + 1);
         i++, place += KDK_PLACE_SIZE) {
        spk_dual state[3] = {0};
        const bool is_about_sun = i >= MAJOR_BODIES || (i == SUN && wants_all);
        if (is_about_sun || i == EARTH || i == MOON)
            memcpy(state, is_about_sun ? sun : earth_and_moon, sizeof state);
        if (i != SUN || !wants_all) add_state(&self->of[i], t, rest, &basis, state);
        for (int axis = 0; axis < 3; axis++) {
            const spk_dual in_au = state[axis] * (1 / AU_IN_KM);
            place[axis] = in_au[0], place[KDK_PLACE_V + axis] = in_au[1];
        }
        place[KDK_PLACE_GM] = self->gm[i];
    }
    if (wants_all) add_fields(places);
}
#endif
