#include "joined_system.h"

#include "core/base/mix.h"
#include "core/law/changes.h"
#include "core/state/bodies.h"
#include "core/state/derivatives.h"
#include "core/state/events.h"
#include "core/state/forces.h"
#include "core/state/merging.h"
#include "core/state/radii.h"
#include "core/state/star.h"
#include "core/steppers/controller.h"
#include "core/steppers/methods.h"
#include "core/tile/encounters.h"
#include "core/tile/tile.h"

#include <stdio.h>
#include <stdlib.h>

/* ---- Rows ---- */

/* Whether the joined system has this array of the ensemble's, row for row. */
static bool is_shared(const kdk_system *ensemble, const body_array *array)
{
    if (array == &ensemble->arrays.at[CLOCKS] || array == &ensemble->arrays.at[ENDS]) return array->data;
    return carried_rows(array) && array->spec != &kdki_hits && array->spec != &kdki_accelerations;
}

static body_array *counterpart(const joined_system *self, const body_array *array)
{
    return kdki_find_array(&self->system->arrays, array->spec->name);
}

/* The rows of a vector are there for each member in turn, and any other row once for all: the x, y, vx, vy, t
 * of two members become x₀, y₀, x₁, y₁, vx₀, vy₀, vx₁, vy₁, t. All of the roughness is each member's own. */
static int joined_row(const joined_system *self, const body_array *array, int row, int member)
{
    const body_array *own = self->ensemble->arrays.at;
    const int members = self->how.members, between = array->spec->rows_between;
    const int axes = array == &own[ROUGHNESS] ? array->rows : self->how.axes;
    const int vectors =
        array == &own[STATE] || array == &own[ROUGHNESS] ? array->rows / axes : array->spec->rows_per_axis;
    const int size = vectors * axes + between, block = between ? row / size : 0, place = row - block * size;
    const int first = block * (members * vectors * axes + between);
    if (block * size + size > array->rows) return first + place;
    if (place >= vectors * axes) return first + place + (members - 1) * vectors * axes;
    return first + (place / axes * members + member) * axes + place % axes;
}

static void copy_shared(const joined_system *self, bool back)
{
    const array_list *arrays = &self->ensemble->arrays;
    const int members = self->how.members;
    for (const body_array *array = arrays->at; array < arrays->at + arrays->count; array++) {
        /* Whoever deals out fixed steps moves their clocks on. */
        const bool is_changed = carried_rows(array) || self->system->settings.adapts;
        if (!is_shared(self->ensemble, array) || (back && !is_changed)) continue;
        const body_array *joined = counterpart(self, array);
        for (int row = 0; row < array->rows; row++)
            for (int m = members; m-- > 0;) {
                void *own = array_row(array, row), *all = array_row(joined, joined_row(self, array, row, m));
                const size_t *body = self->bodies + m, count = self->system->count, size = array->item_size;
                for (size_t i = 0; back && i < count; i++, body += members)
                    copy_item(own, *body, all, i, size);
                for (size_t i = 0; !back && i < count; i++, body += members)
                    copy_item(all, i, own, *body, size);
            }
    }
}

/* ---- Setting up ---- */

static bool is_varied(const kdk_system *ensemble, size_t term, size_t index)
{
    const derivative_list *asked = derivatives_of(ensemble);
    for (int c = 0; asked && c < asked->count; c++)
        if (asked->by[c].force && asked->by[c].term == term && asked->by[c].index == index) return true;
    return false;
}

static kdk_status list_parameter(joining *how, const term *own, size_t index, bool is_each_members)
{
    if (how->parameter_count + (size_t)(is_each_members ? how->members : 1) > KDK_MAX_PARAMETERS)
        return FAIL(KDK_ERROR_CONFLICT,
                    "a system has room for %d values of its own, and %d members need more: each has its "
                    "strength, any radius and a value of each column that a force reads, and a derivative by "
                    "a shared parameter takes one",
                    KDK_MAX_PARAMETERS, how->members);
    for (int m = is_each_members ? 0 : ALL_MEMBERS; m < (is_each_members ? how->members : 0); m++)
        how->parameters[how->parameter_count++] = (member_parameter){own, index, m};
    return KDK_OK;
}

static kdk_status list_parameters(joining *how, const kdk_system *ensemble)
{
    const term *pair = pair_law_of(ensemble);
    TRY(list_parameter(how, pair, 0, true));
    if (ensemble->settings.radii) TRY(list_parameter(how, NULL, 0, true));
    for (int shares = 0; shares < 2; shares++)
        for (size_t i = 0; i < ensemble->terms.count; i++) {
            const term *own = ensemble->terms.at[i];
            how->about_star |= (uint64_t)(kdki_star_of(ensemble, own).term == pair) << i;
            for (size_t k = own == pair; k < argument_count(own); k++)
                if (own->columns[k] != NO_COLUMN ? !shares : shares && is_varied(ensemble, i, k))
                    TRY(list_parameter(how, own, k, !shares));
        }
    for (size_t body = 0; body < ensemble->count; body++)
        how->has_massless |= !is_source(ensemble, pair, body) && !is_stopped(ensemble, body);
    return KDK_OK;
}

static kdk_status add_force(joined_system *self)
{
    kdk_system *system = self->system;
    kdk_force *force;
    TRY(kdki_join_forces(&force, &self->how));
    const kdk_status status = kdk_system_attach_force(system, force);
    kdk_force_close(force);
    TRY(status);
    term *joined = system->terms.at[0];
    for (size_t k = 0; k < KDK_MAX_TABLES; k++)
        joined->tables.read[k] = kdki_hold_table(pair_law_of(self->ensemble)->tables.read[k]);
    for (size_t k = 0; k < self->how.parameter_count; k++) {
        char name[24];
        snprintf(name, sizeof name, "%zu", k);
        TRY(kdk_system_set_column(system, name, 0, 0, NULL));
        joined->columns[k] = system->arrays.count - 1;
    }
    return KDK_OK;
}

/* By a member that these systems lack, a derivative stays 0. */
static kdk_status add_derivatives(const joined_system *self, const derivative_list *asked)
{
    const joining *how = &self->how;
    derivative_list *list = self->system->settings.derivatives = malloc(sizeof *list);
    if (!list) return FAIL_MEMORY();
    *list =
        (derivative_list){.holders = 1, .count = asked->count, .variables = asked->variables * how->members};
    for (int c = 0; c < asked->count; c++) {
        const differential by = asked->by[c];
        const int member = by.member - 1, axes = how->axes, variable = (int)by.index;
        list->by[c] = (differential){.index = SIZE_MAX};
        if (member >= how->members) continue;
        if (!by.force) {
            const int row = (variable / axes * how->members + member) * axes + variable % axes;
            list->by[c].index = (size_t)row;
            continue;
        }
        const term *own = by.term < how->terms->count ? how->terms->at[by.term] : NULL;
        const size_t place = kdki_joined_parameter(how, own, by.index, member);
        if (!own || own->force != by.force || place == how->parameter_count ||
            how->parameters[place].member != member)
            return FAIL(KDK_ERROR_CONFLICT,
                        "there are no derivatives by %s of %s as the forces are now; give it a value other "
                        "than 0, and then set `derivatives`",
                        by.force->parameters[by.index].name, by.force->plugin.name);
        if (place < (size_t)how->members && how->has_massless)
            return FAIL(KDK_ERROR_CONFLICT,
                        "there are no derivatives by %s while a member has none; give it a tiny one",
                        by.force->parameters[0].name);
        list->by[c] = (differential){self->system->terms.at[0]->force, 0, place, 0};
    }
    return KDK_OK;
}

static kdk_status add_arrays(const joined_system *self)
{
    const kdk_system *ensemble = self->ensemble;
    array_list *list = &self->system->arrays;
    for (int i = CLOCKS; i < ensemble->arrays.count; i++) {
        const body_array *array = &ensemble->arrays.at[i];
        if (!is_shared(ensemble, array)) continue;
        const int rows = joined_row(self, array, array->rows - 1, self->how.members - 1) + 1;
        if (i < OWN_ARRAYS) list->at[i].rows = rows;
        TRY(kdki_need_array(list, array->spec, rows));
    }
    if (!kdki_has_stops(ensemble)) return KDK_OK;
    TRY(kdki_need_own_array(self->system, STOP_TIMES));
    return kdki_need_array(list, &kdki_hits, 1);
}

static joined_bodies describe(const joined_system *self)
{
    const joining *how = &self->how;
    joined_bodies own = {how->members,
                         how->is_heliocentric
                             ? how->axes > 1
                             : !self->ensemble->settings.adapts && kdki_may_hold_planets(self->ensemble),
                         how->terms->count == 1, 0, 0};
    for (size_t k = 0; k < how->parameter_count; k++)
        own.own_values += how->parameters[k].member != ALL_MEMBERS;
    for (size_t i = 0; i < how->terms->count; i++)
        for (size_t k = 0; k < argument_count(how->terms->at[i]); k++) {
            uint64_t bits;
            memcpy(&bits, &how->terms->at[i]->values[k], sizeof bits);
            if (how->terms->at[i]->columns[k] == NO_COLUMN) own.shared_hash = mix(own.shared_hash ^ bits);
        }
    return own;
}

kdk_status kdki_make_joined(joined_system *made, kdk_system *ensemble, int members, size_t room)
{
    const method *method = kdki_method_of(ensemble);
    made->ensemble = ensemble;
    made->how = (joining){.terms = &ensemble->terms,
                          .members = members,
                          .axes = ensemble->dimension,
                          .width = ensemble->width,
                          .is_heliocentric = family_of(method) == WISDOM_HOLMAN};
    TRY(list_parameters(&made->how, ensemble));
    if (!(made->bodies = kdki_array_create(room * (size_t)members, sizeof *made->bodies)))
        return FAIL_MEMORY();
    TRY(kdk_system_create(&made->system, room, members * ensemble->dimension, ensemble->precision));
    kdk_system *system = made->system;
    system->count = system->arrays.bodies = 0;
    system->joined = describe(made);
    system->clock = ensemble->clock;
    TRY(add_force(made));
    system->settings = ensemble->settings;
    system->settings.derivatives = NULL;
    system->settings.merges = false;
    system->settings.method = method;
    if (method->info.adaptive) system->settings.tolerance = kdki_source_tolerance(ensemble);
    TRY(add_arrays(made));
    return derivatives_of(ensemble) ? add_derivatives(made, derivatives_of(ensemble)) : KDK_OK;
}

void kdki_free_joined(joined_system *self)
{
    kdk_system_destroy(self->system);
    kdki_array_destroy(self->bodies);
    *self = (joined_system){0};
}

/* ---- In and out ---- */

void kdki_load_joined(joined_system *self, size_t count)
{
    const kdk_system *ensemble = self->ensemble;
    kdk_system *system = self->system;
    const size_t members = (size_t)self->how.members;
    system->count = system->arrays.bodies = count;
    system->clock = ensemble->clock;
    edit(system);
    copy_shared(self, false);
    for (size_t k = 0; k < self->how.parameter_count; k++) {
        const member_parameter own = self->how.parameters[k];
        double *values = (double *)column_at(system, system->terms.at[0]->columns[k]);
        for (size_t i = 0; i < count; i++) {
            const size_t body = self->bodies[i * members + (size_t)(own.member > 0 ? own.member : 0)];
            values[i] =
                own.term ? argument_of(ensemble, own.term, own.index, body) : kdki_radii_of(ensemble)[body];
        }
    }
    memset(statuses_of(system), KDK_BODY_OK, count);
    for (size_t i = 0; i < count * members; i++)
        if (statuses_of(ensemble)[self->bodies[i]] > statuses_of(system)[i / members] &&
            statuses_of(system)[i / members] != KDK_BODY_UNCONVERGED)
            statuses_of(system)[i / members] = statuses_of(ensemble)[self->bodies[i]];
}

/* Gives whether two have merged, in place of the stop. */
static bool stop_members(const joined_system *self, size_t joined, const size_t *members)
{
    kdk_system *ensemble = self->ensemble;
    const kdk_system *system = self->system;
    const member_stop cause = stop_of_number(
        (int)value_at(kdki_find_array(&system->arrays, kdki_hits.name)->data, joined, system->width));
    const size_t one = members[cause.member], other = members[cause.other];
    const double t = stop_times_of(system)[joined];
    if (cause.kind == MEMBERS_TOUCH && ensemble->settings.merges) {
        kdki_merge_bodies(ensemble, one, other, t);
        const body_array *start =
            kdki_find_array(&ensemble->arrays, "energy_start"); /* what it loses is no error */
        for (int m = 0; start && m < self->how.members; m++)
            put_value(start->data, members[m], start->item_size, NAN);
        return true;
    }
    for (const size_t *body = members; body < members + self->how.members; body++) {
        stop_times_of(ensemble)[*body] = t;
        if (one != other && (*body == one || *body == other))
            kdki_collide(ensemble, *body, *body == one ? other : one, t);
        else
            add_status(ensemble, *body, *body == one ? KDK_BODY_ESCAPED : KDK_BODY_STOPPED);
    }
    statuses_of(system)[joined] = KDK_BODY_OK;
    return false;
}

bool kdki_store_joined(joined_system *self)
{
    kdk_system *ensemble = self->ensemble, *system = self->system;
    bool has_merged = false;
    copy_shared(self, true);
    for (size_t i = 0; i < system->count; i++) {
        const size_t *members = self->bodies + i * (size_t)self->how.members;
        const int status = statuses_of(system)[i];
        /* Adaptive steps pass over a body that is not finite, which leaves the other members behind. */
        const bool is_lost = status == KDK_BODY_UNCONVERGED ||
                             (system->settings.adapts && kdki_body_status(system, i) == KDK_BODY_NONFINITE);
        for (const size_t *body = members; body < members + self->how.members; body++) {
            uint8_t *own = &statuses_of(ensemble)[*body];
            if (is_lost || !kdk_body_doubt(*own))
                *own = (uint8_t)(is_lost           ? KDK_BODY_UNCONVERGED
                                 : is_stop(status) ? kdk_body_doubt(status)
                                                   : status);
        }
        if (is_stop(status)) has_merged |= stop_members(self, i, members);
    }
    ensemble->tally.body_steps += system->tally.body_steps * self->how.members;
    system->tally.body_steps = 0;
    if (system->tally.threads_used > ensemble->tally.threads_used)
        ensemble->tally.threads_used = system->tally.threads_used;
    if (system->warnings.text_count) kdki_warn(&ensemble->warnings, "%s", *system->warnings.texts);
    return has_merged;
}
