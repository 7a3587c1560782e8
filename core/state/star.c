#include "star.h"

#include "core/law/changes.h"
#include "core/state/forces.h"

/* The Sun's gm in au and years, and 4π², differ by 4e-5. */
#define CLOSE_ENOUGH 1e-4
/* In the Sun's masses. */
#define LIGHTEST_STAR 0.05
#define HEAVIEST_STAR 300

static bool acts_about_star(const term *term)
{
    return term->force->plugin.flags & KDK_ABOUT_SOURCE && !is_placed(term);
}

static kdk_status compare_gm(const kdk_system *system, const term *law, size_t parameter, const term *star)
{
    const bool is_fixed = is_law(star, "kepler");
    const size_t source = is_fixed ? 0 : next_source(system, star, 0);
    const bool differs = law->columns[parameter] != NO_COLUMN || (is_fixed && star->columns[0] != NO_COLUMN);
    if (source == system->count || star->tables.histories[0] || law->tables.histories[parameter])
        return KDK_OK;
    for (size_t body = 0; body < (differs ? system->count : 1); body++) {
        const double own = argument_of(system, law, parameter, body);
        const double gm = argument_of(system, star, 0, is_fixed ? body : source);
        if (fabs(own - gm) <= CLOSE_ENOUGH * fabs(gm)) continue;
        return FAIL(
            KDK_ERROR_CONFLICT,
            "%s has star_gm = %.9g, but acts about %s, which has gm = %.9g; give it that star_gm, and if "
            "the run is in other units than its defaults, give those units or all its parameters",
            law->force->plugin.name, own, is_fixed ? "the centre of kepler" : "the first source", gm);
    }
    return KDK_OK;
}

kdk_status kdki_check_star(const kdk_system *system)
{
    const term *star = kdki_star_term(system);
    for (size_t i = 0; star && i < system->terms.count; i++) {
        const term *law = system->terms.at[i];
        for (size_t k = 0; acts_about_star(law) && k < law->force->plugin.parameter_count; k++)
            if (strcmp(law->force->parameters[k].name, "star_gm") == 0) TRY(compare_gm(system, law, k, star));
    }
    return KDK_OK;
}

static bool has_planets(const kdk_system *system)
{
    const term *gravity = kdki_term_named(&system->terms, "gravity");
    if (!gravity) return false;
    const size_t after_star = kdki_star_term(system) == gravity ? next_source(system, gravity, 0) + 1 : 0;
    return next_source(system, gravity, after_star) < system->count;
}

/* A star far lighter or heavier than any is the Sun in other units, which c is not in. */
static void warn_of_light_speed(kdk_system *system, const term *law)
{
    double suns = 1;
    bool keeps_c = false;
    for (size_t k = 0; k < law->force->plugin.parameter_count; k++) {
        const kdk_parameter *parameter = &law->force->parameters[k];
        if (law->columns[k] != NO_COLUMN) continue;
        if (strcmp(parameter->name, "star_gm") == 0) suns = law->values[k] / parameter->default_value;
        if (strcmp(parameter->name, "c") == 0) keeps_c = law->values[k] == parameter->default_value;
    }
    if (keeps_c && (suns < LIGHTEST_STAR || suns > HEAVIEST_STAR))
        kdki_warn(&system->warnings,
                  "%s has its default c, in whose units star_gm is %.2g of the Sun's; if the run is in "
                  "others, give those units, or c",
                  law->force->plugin.name, suns);
}

/* A parameter with no default is the body's own, such as a grain's beta. */
void kdki_warn_of_star_laws(kdk_system *system)
{
    for (size_t i = 0; i < system->terms.count; i++) {
        const term *law = system->terms.at[i];
        if (acts_about_star(law)) warn_of_light_speed(system, law);
        for (size_t k = 0; acts_about_star(law) && k < law->force->plugin.parameter_count; k++)
            if (isnan(law->force->parameters[k].default_value) && law->columns[k] == NO_COLUMN &&
                law->values[k] != 0 && has_planets(system))
                kdki_warn(
                    &system->warnings,
                    "%s acts on the planets too, since all bodies share one %s; give it for each body, with "
                    "0 for the sources",
                    law->force->plugin.name, law->force->parameters[k].name);
    }
}
