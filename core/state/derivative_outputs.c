#include "derivative_outputs.h"

#include "core/graph/operation.h"
#include "core/law/changes.h"
#include "core/law/paths.h"
#include "core/law/turning.h"
#include "core/state/bodies.h"
#include "core/state/derivatives.h"
#include "core/state/events.h"
#include "core/state/forces.h"
#include "core/state/members.h"

size_t kdki_derivative_outputs(const kdk_system *system)
{
    const derivative_list *list = derivatives_of(system);
    return list ? (size_t)(list->count *
                           (list->variables + (kdki_has_stops(system) || paths_of(&system->terms))))
                : 0;
}

typedef struct {
    const kdk_system *system;
    const body_array *array;
    differential by;
    int first_row, variables;
} tangent;

static double change_of(const tangent *self, int variable, size_t body)
{
    const size_t width = self->system->width;
    if (value_at(array_row(self->array, self->array->rows - 1), body, width) == TANGENTS_UNSET)
        return !self->by.force && self->by.index == (size_t)variable &&
               (!is_ensemble(self->system) || self->by.member == kdki_member_number(self->system, body) + 1);
    return value_at(array_row(self->array, self->first_row + variable), body, width);
}

/* That frame's angle changes too, with its speed and with the time of a stop. */
static double turned_change(const tangent *self, const turning *frame, int variable, size_t body)
{
    const kdk_system *system = self->system;
    const int axes = system->dimension, axis = variable % axes;
    if (axis == 2 || variable == self->variables) return change_of(self, variable, body);
    const double speed =
        isnan(frame->speed) ? argument_of(system, frame->term, frame->argument, body) : frame->speed;
    const double faster = self->by.force && self->by.term < system->terms.count &&
                          system->terms.at[self->by.term] == frame->term &&
                          holds_speed(frame->term, self->by.index);
    const double t = kdki_body_time(system, body),
                 further = speed * change_of(self, self->variables, body) + t * faster;
    double value[2], change[2];
    for (int k = 0; k < 2; k++) {
        const double sign = variable < axes ? 0 : 1 - 2 * k,
                     other = kdki_state_value(system, PART_X, 1 - k, body);
        value[k] =
            kdki_state_value(system, variable < axes ? PART_X : PART_V, k, body) + sign * speed * other;
        change[k] = change_of(self, variable - axis + k, body) +
                    sign * (speed * change_of(self, 1 - k, body) + faster * other);
    }
    const double x = change[0] + further * value[1], y = change[1] - further * value[0];
    const double angle[3] = {speed * t};
    const double sine = kdki_fold(KDK_OP_SIN, REAL, angle), cosine = kdki_fold(KDK_OP_COS, REAL, angle);
    return in_lanes(system, axis == 0 ? cosine * x + sine * y : cosine * y - sine * x);
}

kdk_status kdki_read_derivative(const kdk_system *system, size_t index, size_t first, size_t count,
                                double *values)
{
    const derivative_list *list = derivatives_of(system);
    const int variable = (int)index / list->count, column = (int)index % list->count;
    const tangent own = {system, kdki_find_array(&system->arrays, kdki_tangents.name), list->by[column],
                         column * (list->variables + 1), list->variables};
    if (system->settings.frame_turns) TRY(kdki_check_frame(system));
    const turning frame = kdki_turning_of(&system->terms);
    const term *pair = pair_term(system);
    for (size_t body = first; body < first + count; body++)
        *values++ = canonical(
            is_source(system, pair, body) || kdki_body_status(system, body) == KDK_BODY_NONFINITE ? NAN
            : system->settings.frame_turns ? turned_change(&own, &frame, variable, body)
                                           : change_of(&own, variable, body));
    return KDK_OK;
}
