#include "star.h"

#include "core/law/changes.h"
#include "core/law/dimension.h"
#include "core/state/forces.h"
#include "core/state/members.h"

/* The Sun's gm in au and years, and 4π², differ by 4e-5. */
#define CLOSE_ENOUGH 1e-4
/* In the Sun's masses. */
#define LIGHTEST_STAR 0.05
#define HEAVIEST_STAR 300
/* A mass takes the place of an earlier one if it is this much heavier. */
#define OUTWEIGHS 10

static bool acts_about_star(const term *term)
{
    return term->force->plugin.flags & KDK_ABOUT_SOURCE && !term->tables.center;
}

/* The number of parameters if the law has none of that name. */
static size_t place_of(const term *law, const char *name)
{
    size_t k = 0;
    while (k < speed_place(law) && strcmp(law->force->parameters[k].name, name) != 0) k++;
    return k;
}

static double shared_value(const term *law, size_t k)
{
    return k < speed_place(law) && law->columns[k] == NO_COLUMN ? law->values[k] : NAN;
}

static double gm_of(const kdk_system *system, star mass)
{
    if (is_ensemble(system)) return NAN;
    return is_law(mass.term, "gravity") ? argument_of(system, mass.term, 0, mass.body)
                                        : shared_value(mass.term, 0);
}

/* A gm for each body is NaN here, and keeps the earlier. */
static star better_of(const kdk_system *system, const term *law, star earlier, star later)
{
    if (!earlier.term) return later;
    const size_t named = place_of(law, "star_gm");
    const double wanted = shared_value(law, named), first = gm_of(system, earlier),
                 second = gm_of(system, later);
    if (named == speed_place(law)) return second > OUTWEIGHS * first ? later : earlier;
    return fabs(second - wanted) + CLOSE_ENOUGH * wanted < fabs(first - wanted) ? later : earlier;
}

static const char *const point_masses[] = {"kepler", "j2", "gravity"};

star kdki_star_of(const kdk_system *system, const term *law)
{
    star best = {0};
    if (!acts_about_star(law)) return best;
    for (size_t kind = 0; kind < COUNT_OF(point_masses); kind++)
        for (size_t i = 0, source = 0; i < system->terms.count; i++) {
            const term *mass = system->terms.at[i];
            if (!is_law(mass, point_masses[kind])) continue;
            if (mass != pair_term(system))
                best = better_of(system, law, best, (star){mass, 0, 0});
            else
                FOR_SOURCES(body, system, mass)
                    best = better_of(system, law, best, (star){mass, source++, body});
        }
    /* Or else a softened one, or the user's own. */
    for (size_t i = 0; !best.term && i < system->terms.count; i++) {
        const term *mass = system->terms.at[i];
        if (mass != pair_term(system) && place_of(mass, "gm") < speed_place(mass)) best.term = mass;
    }
    return best;
}

static kdk_status compare_gm(const kdk_system *system, const term *law, size_t parameter, star mass)
{
    const bool is_source = is_law(mass.term, "gravity");
    const bool differs = law->columns[parameter] != NO_COLUMN || is_ensemble(system) ||
                         (!is_source && mass.term->columns[0] != NO_COLUMN);
    if (mass.term->tables.histories[0] || law->tables.histories[parameter]) return KDK_OK;
    for (size_t body = 0; body < (differs ? system->count : 1); body++) {
        if (is_ensemble(system) && is_stopped(system, body)) continue;
        if (is_ensemble(system)) mass.body = first_moving_member(system, body);
        const double own = argument_of(system, law, parameter, body);
        const double gm = argument_of(system, mass.term, 0, is_source ? mass.body : body);
        if (fabs(own - gm) <= CLOSE_ENOUGH * fabs(gm)) continue;
        return FAIL(KDK_ERROR_CONFLICT,
                    "%s has star_gm = %.9g, but acts about %s of %s, which has gm = %.9g; give it that "
                    "star_gm, and if the run is in other units than its defaults, give those units or all "
                    "its parameters",
                    law->force->plugin.name, own, is_source ? "a source" : "the centre",
                    mass.term->force->plugin.name, gm);
    }
    return KDK_OK;
}

/* A star far lighter or heavier than any is the Sun in other units, which c is not in unless it was
 * converted. */
static kdk_status check_light_speed(const term *law, size_t gm)
{
    const size_t c = place_of(law, "c");
    const double suns = shared_value(law, gm) / law->force->parameters[gm].default_value;
    if (c == speed_place(law) || law->is_given[c] || law->force->original ||
        !has_units(&law->force->plugin) || !(suns < LIGHTEST_STAR || suns > HEAVIEST_STAR))
        return KDK_OK;
    return FAIL(
        KDK_ERROR_CONFLICT,
        "%s has its default c, in whose units (%s) star_gm is %.2g of the Sun's; give the run's units, or c",
        law->force->plugin.name, law->force->plugin.units, suns);
}

/* The star may then have gained some mass. */
static bool has_merged(const kdk_system *system)
{
    for (size_t body = 0; system->settings.merges && body < system->count; body++)
        if (kdk_body_without_doubt(statuses_of(system)[body]) == KDK_BODY_COLLIDED) return true;
    return false;
}

kdk_status kdki_check_star(const kdk_system *system)
{
    for (size_t i = 0; i < system->terms.count; i++) {
        const term *law = system->terms.at[i];
        const star mass = kdki_star_of(system, law);
        const size_t k = place_of(law, "star_gm");
        if (!acts_about_star(law) || k == speed_place(law)) continue;
        for (size_t kind = 0; kind < COUNT_OF(point_masses); kind++)
            if (is_law(mass.term, point_masses[kind]) && !has_merged(system))
                TRY(compare_gm(system, law, k, mass));
        TRY(check_light_speed(law, k));
    }
    return KDK_OK;
}
