#include "derivatives.h"

#include "core/base/mix.h"
#include "core/law/changes.h"
#include "core/state/forces.h"

#include <stdio.h>
#include <stdlib.h>

#define REFUSE(...) FAIL(KDK_ERROR_ARGUMENT, "`derivatives`: " __VA_ARGS__)

enum { LONGEST_NAME = 72 };

const array_spec kdki_tangents = {.name = "tangents",
                                  .traits = SAVED | CARRIED | RESET_BY_MOVE,
                                  .rank = 50,
                                  .rows_per_axis = 2,
                                  .rows_between = 1};

typedef struct {
    const kdk_system *system;
    int count, variables;
    int member; /* that the present name ends with, counted from 1; or 0 */
    differential by[MOST_DERIVATIVES];
    char names[MOST_DERIVATIVES][LONGEST_NAME];
} request;

/* As in a file's columns. At the start it has a 0 after it: vx0, or with more axes than three v5_0. */
static char *name_variable(char name[LONGEST_NAME], int dimension, int variable, bool is_start)
{
    const int axis = variable % dimension;
    if (dimension <= 3)
        snprintf(name, LONGEST_NAME, "%s%c%s", variable < dimension ? "" : "v", 'x' + axis,
                 is_start ? "0" : "");
    else
        snprintf(name, LONGEST_NAME, "%c%d%s", variable < dimension ? 'x' : 'v', axis, is_start ? "_0" : "");
    return name;
}

static bool are_same(differential a, differential b)
{
    return !a.force == !b.force && a.term == b.term && a.index == b.index && a.member == b.member;
}

static kdk_status append_one(request *self, differential by, const char *name)
{
    const int variables =
        self->variables * (is_ensemble(self->system) ? (int)self->system->settings.most_members : 1);
    for (int i = 0; i < self->count; i++)
        if (are_same(self->by[i], by)) return REFUSE("%s is named twice", self->names[i]);
    if (self->count == MOST_DERIVATIVES || (self->count + 1) * (variables + 1) > MOST_TANGENT_ROWS)
        return REFUSE("%s of %d variables can have them by at most %d things; name fewer, as in %s",
                      is_ensemble(self->system) ? "systems" : "bodies", variables, self->count,
                      self->names[0]);
    snprintf(self->names[self->count], LONGEST_NAME, "%s", name);
    self->by[self->count++] = by;
    return KDK_OK;
}

/* In an ensemble each member has a start, a strength and columns of its own: vx0_2 is that of the third. */
static kdk_status append(request *self, differential by, const char *name)
{
    const kdk_system *system = self->system;
    const term *own = by.force ? system->terms.at[by.term] : NULL;
    if (!is_ensemble(system) ||
        (own && own->columns[by.index] == NO_COLUMN && (own != pair_law_of(system) || by.index)))
        return self->member ? REFUSE("all members share %s, so it takes no number", name)
                            : append_one(self, by, name);
    for (by.member = 1; by.member <= system->settings.most_members; by.member++) {
        char numbered[LONGEST_NAME];
        snprintf(numbered, sizeof numbered, "%.56s_%d", name, by.member - 1);
        if (!self->member || self->member == by.member) TRY(append_one(self, by, numbered));
    }
    return KDK_OK;
}

static kdk_status append_start(request *self, int variable)
{
    char name[LONGEST_NAME];
    return append(self, (differential){NULL, 0, (size_t)variable, 0},
                  name_variable(name, self->system->dimension, variable, true));
}

/* Member by member, as the rows of their derivatives are. */
static kdk_status append_state(request *self)
{
    const int named = self->member,
              last = named || !is_ensemble(self->system) ? named : (int)self->system->settings.most_members;
    for (self->member = named ? named : last > 0; self->member <= last; self->member++)
        for (int variable = 0; variable < self->variables; variable++) TRY(append_start(self, variable));
    return KDK_OK;
}

/* N.NAME counts the forces from 1. Columns call it `shown`. */
static kdk_status append_numbered(request *self, const char *name, const char *shown)
{
    const term_list *terms = &self->system->terms;
    char *dot;
    const size_t number = strtoul(name, &dot, 10);
    if (*dot != '.' || number < 1 || number > terms->count)
        return REFUSE("in '%s', the part before a dot must be the number of a force, from 1 to %zu", name,
                      terms->count);
    size_t index;
    TRY(kdki_find_argument(self->system, number - 1, dot + 1, &index));
    return append(self, (differential){terms->at[number - 1]->force, number - 1, index, 0}, shown);
}

/* Every force could turn or tilt, so those names mean one that was given a value, unless there is one force.
 */
static bool goes_by_name(const term_list *terms, const term *own, size_t index)
{
    return index < speed_place(own) || terms->count == 1 || own->is_given[index] ||
           has_placing(own, index - speed_place(own));
}

static kdk_status append_named(request *self, const char *name)
{
    const term_list *terms = &self->system->terms;
    name_list choices = {"state"}, meanings = {""};
    char spelt[2 * LONGEST_NAME];
    int start = -1, found = 0;
    for (int variable = 0; variable < self->variables; variable++) {
        kdki_list_name(&choices, name_variable(spelt, self->system->dimension, variable, true));
        if (strcmp(name, spelt) == 0) start = variable;
    }
    for (size_t i = 0; i < terms->count; i++)
        for (size_t k = 0; k < speed_place(terms->at[i]) + PLACING_PARAMETERS; k++) {
            const char *own = terms->at[i]->force->parameters[k].name;
            if (!goes_by_name(terms, terms->at[i], k)) continue;
            kdki_list_name(&choices, own);
            if (strcmp(name, own) != 0) continue;
            snprintf(spelt, sizeof spelt, "%zu.%s", i + 1, name);
            kdki_list_name(&meanings, spelt);
            found++;
            break; /* a law's own parameter hides the one that places it */
        }
    if (found + (start >= 0) > 1)
        return REFUSE("'%s' is ambiguous; say which force's it is: %s%s", name, meanings.text,
                      start >= 0 ? ", or for the start's say state" : "");
    if (start >= 0) return append_start(self, start);
    if (!found && is_ensemble(self->system))
        return REFUSE("no force has a parameter '%s'; choose from %s, with _0 to _%d after it for one member",
                      name, choices.text, (int)self->system->settings.most_members - 1);
    if (!found) return REFUSE("no force has a parameter '%s'; choose from %s", name, choices.text);
    return append_numbered(self, meanings.text, name);
}

/* Cuts a member's number off a name, and gives it counted from 1; or 0. */
static int take_member(const kdk_system *system, char *name)
{
    char *mark = strrchr(name, '_'), *end;
    if (!is_ensemble(system) || !mark || mark[1] < '0' || mark[1] > '9') return 0;
    const long number = strtol(mark + 1, &end, 10);
    if (*end || number >= system->settings.most_members) return 0;
    *mark = '\0';
    return (int)number + 1;
}

static kdk_status parse(request *self, const char *text)
{
    for (const char *at = text;; at++) {
        char name[LONGEST_NAME];
        at += strspn(at, " ");
        size_t length = strcspn(at, ",");
        const char *end = at + length;
        while (length && at[length - 1] == ' ') length--;
        if (length == 0 || length >= LONGEST_NAME)
            return REFUSE("give a list of names, such as state,gm, and not '%.200s'", text);
        snprintf(name, sizeof name, "%.*s", (int)length, at);
        self->member = take_member(self->system, name);
        const bool is_state = strcmp(name, "state") == 0;
        if (is_state) TRY(append_state(self));
        if (!is_state) TRY(strchr(name, '.') ? append_numbered(self, name, name) : append_named(self, name));
        if (!*(at = end)) return KDK_OK;
    }
}

static kdk_dimension dimension_of_variable(const request *self, int variable)
{
    const bool is_time = variable == self->variables;
    return (kdk_dimension){!is_time, is_time - (!is_time && variable >= self->system->dimension), 0, 0};
}

static void describe(struct derivative_output *made, const request *self, int variable, int column)
{
    const differential by = self->by[column];
    char name[LONGEST_NAME] = "t";
    if (variable < self->variables) name_variable(name, self->system->dimension, variable, false);
    snprintf(made->name, sizeof made->name, "d%.8s_d%s", name, self->names[column]);
    made->output = (kdk_output){made->name, KDK_OUTPUT_LANE, NULL};
    const kdk_dimension of = dimension_of_variable(self, variable);
    kdk_dimension per = dimension_of_variable(self, (int)by.index);
    if (by.force && kdk_force_parameter_dimension(by.force, by.force->parameters[by.index].name, &per))
        return;
    made->output.dimension = kdk_dimension_format(
        made->dimension, (kdk_dimension){of.length - per.length, of.time - per.time, -per.mass, -per.charge});
}

static kdk_status make_list(derivative_list **made, const kdk_system *system, const char *text)
{
    request wanted = {system, .variables = system->dimension * (kdk_system_is_first_order(system) ? 1 : 2)};
    TRY(parse(&wanted, text));
    const int rows = wanted.count * (wanted.variables + 1);
    derivative_list *list = *made = malloc(sizeof *list + (size_t)rows * sizeof *list->outputs);
    if (!list) return FAIL_MEMORY();
    *list = (derivative_list){.holders = 1, .count = wanted.count, .variables = wanted.variables};
    memcpy(list->by, wanted.by, sizeof list->by);
    for (int i = 0; i < rows; i++) describe(&list->outputs[i], &wanted, i / list->count, i % list->count);
    return KDK_OK;
}

/* By its name, records and copies tell the array of one list from that of another. */
static kdk_status name_array(kdk_system *system, const derivative_list *list)
{
    uint64_t hash = 0;
    for (const differential *by = list->by; by < list->by + list->count; by++)
        hash = mix(hash ^ (by->force ? by->term + 1 : 0) << 16 ^ by->index ^ (uint64_t)by->member << 32);
    char name[32];
    snprintf(name, sizeof name, "%s_%08x", kdki_tangents.name, (unsigned)(hash >> 32));
    return kdki_rename_array(kdki_find_array(&system->arrays, kdki_tangents.name), name);
}

kdk_status kdki_set_derivatives(kdk_system *system, const char *text)
{
    if (system->crossings.count)
        return FAIL(KDK_ERROR_CONFLICT, "`derivatives` changes the rows of crossings, so clear those first");
    derivative_list *list = NULL;
    TRY(download_bodies(system));
    if (text) TRY(make_list(&list, system, text));
    const kdk_status status =
        kdki_renew_array(&system->arrays, &kdki_tangents, list ? tangent_rows_in(list) + 1 : 0);
    kdki_drop_shared(status ? list : system->settings.derivatives);
    if (status) return status;
    system->settings.derivatives = list;
    revise(system);
    return list ? name_array(system, list) : KDK_OK;
}

const kdk_output *kdk_system_derivative(const kdk_system *system, size_t index)
{
    const derivative_list *list = system ? derivatives_of(system) : NULL;
    return list && index < (size_t)tangent_rows_in(list) ? &list->outputs[index].output : NULL;
}
