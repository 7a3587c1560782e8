/* A system's forces and their arguments. */
#include "system.h"

#include <stdlib.h>

const term *kdki_term_of_kind(const kdk_system *system, kdk_law_kind kind)
{
    for (size_t i = 0; i < system->term_count; i++)
        if (system->terms[i]->force->plugin.kind == kind) return system->terms[i];
    return NULL;
}

const kdk_force *kdki_force_with(const kdk_system *system, unsigned flag)
{
    for (size_t i = 0; i < system->term_count; i++)
        if (system->terms[i]->force->plugin.flags & flag) return system->terms[i]->force;
    return NULL;
}

const kdk_force *kdki_force_without_potential(const kdk_system *system)
{
    for (size_t i = 0; i < system->term_count; i++)
        if (!system->terms[i]->force->present[0]->potential) return system->terms[i]->force;
    return NULL;
}

/* Why two kinds of law cannot act together, or NULL. */
static const char *clash(kdk_law_kind a, kdk_law_kind b)
{
    if ((a == KDK_LAW_RATE) != (b == KDK_LAW_RATE)) return "only one is the rate of a first-order system";
    if (a == b && a == KDK_LAW_KINETIC) return "a body has one kinetic rule";
    if (a == b && a == KDK_LAW_PAIR) return "a system has one force between bodies";
    if ((a == KDK_LAW_KINETIC && b == KDK_LAW_FIELDS) || (a == KDK_LAW_FIELDS && b == KDK_LAW_KINETIC))
        return "the Lorentz force takes v as the velocity, and a kinetic rule takes it as the momentum";
    return NULL;
}

static kdk_status check_fit(const kdk_system *system, const kdk_plugin *law)
{
    if (system->term_count == MAX_TERMS)
        return FAIL(KDK_ERROR_CONFLICT, "a system has at most %d forces", MAX_TERMS);
    uint32_t axes = (uint32_t)system->dimension, least = law->min_dimension, most = law->max_dimension;
    if (least == most && axes != least)
        return FAIL(KDK_ERROR_CONFLICT, "the force %s needs dimension %u, and the bodies have dimension %u",
                    law->name, least, axes);
    if (axes < least || axes > most)
        return FAIL(KDK_ERROR_CONFLICT,
                    "the force %s serves dimensions %u to %u, and the bodies have dimension %u", law->name,
                    least, most, axes);
    for (size_t i = 0; i < system->term_count; i++) {
        const kdk_plugin *other = &system->terms[i]->force->plugin;
        const char *reason = clash(law->kind, other->kind);
        if (reason)
            return FAIL(KDK_ERROR_CONFLICT, "%s and %s cannot be combined: %s", other->name, law->name,
                        reason);
    }
    return KDK_OK;
}

kdk_status kdk_system_attach_force(kdk_system *system, const kdk_force *force)
{
    if (!system || !force) return FAIL_NULL("system and force");
    kdk_status status = check_fit(system, &force->plugin);
    if (status) return status;
    term *added = calloc(1, sizeof *added);
    if (!added) return FAIL_MEMORY();
    if ((status = kdki_force_copy(&added->force, force))) {
        free(added);
        return status;
    }
    for (size_t i = 0; i < KDK_MAX_PARAMETERS; i++) {
        added->values[i] = force->parameters[i].default_value;
        added->columns[i] = NO_COLUMN;
    }
    kdki_discard_plan(system);
    system->terms[system->term_count++] = added;
    return KDK_OK;
}

kdk_status kdk_system_add_force(kdk_system *system, const char *name_or_path)
{
    if (!system) return FAIL_NULL("system");
    kdk_force *force;
    kdk_status status = kdk_force_open(&force, name_or_path);
    if (status) return status;
    status = kdk_system_attach_force(system, force);
    kdk_force_close(force);
    return status;
}

static kdk_status find_argument(const kdk_system *system, size_t force, const char *parameter, size_t *index)
{
    if (!system || !parameter)
        return FAIL(KDK_ERROR_ARGUMENT, "the system and the parameter's name must not be NULL");
    if (force >= system->term_count)
        return FAIL(KDK_ERROR_ARGUMENT, "there is no force number %zu: the system has %zu", force,
                    system->term_count);
    return kdki_find_parameter(system->terms[force]->force, parameter, index);
}

kdk_status kdk_system_set_parameter(kdk_system *system, size_t force, const char *parameter, double value)
{
    size_t index;
    kdk_status status = find_argument(system, force, parameter, &index);
    if (!status) status = kdk_force_check_value(system->terms[force]->force, parameter, value);
    if (status) return status;
    term *changed = system->terms[force];
    /* A game may change a value every frame, so keep the plan unless its layout or sources change. */
    if (changed->columns[index] != NO_COLUMN || changed->force->plugin.kind == KDK_LAW_PAIR)
        kdki_discard_plan(system);
    changed->values[index] = value;
    changed->columns[index] = NO_COLUMN;
    return KDK_OK;
}

kdk_status kdk_system_bind_parameter(kdk_system *system, size_t force, const char *parameter,
                                     const char *column)
{
    size_t index;
    int found;
    kdk_status status = find_argument(system, force, parameter, &index);
    if (!status) status = kdki_find_column(system, column, &found);
    if (status) return status;
    kdki_discard_plan(system);
    system->terms[force]->columns[index] = found;
    return KDK_OK;
}
