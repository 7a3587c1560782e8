#include "orbit_size.h"

#include "core/engine/variant.h"
#include "core/query/probe.h"
#include "core/state/bodies.h"
#include "core/state/members.h"
#include "core/steppers/controller.h"

enum { FAR = 1000, FEW_STEPS = 20 };

static double norm(const double *vector, int dimension)
{
    double sum = 0;
    for (int axis = 0; axis < dimension; axis++) sum += vector[axis] * vector[axis];
    return sqrt(sum);
}

static double distance_to(const kdk_system *system, const double *x, size_t body)
{
    double away[KDK_MAX_DIMENSION];
    for (int axis = 0; axis < system->dimension; axis++)
        away[axis] = x[axis] - kdki_state_value(system, PART_X, axis, body);
    return norm(away, system->dimension);
}

double kdki_nearest_center(const kdk_system *system, size_t body)
{
    const placement_kernels *kernels = kdki_variant(kdki_backend_at(0), sizeof(double))->kernels->placement;
    const int axes = system->dimension;
    const term *pair = pair_term(system);
    const double t = kdki_body_time(system, body);
    double least = INFINITY, x[KDK_MAX_DIMENSION] = {0}, away[KDK_MAX_DIMENSION];
    for (int axis = 0; axis < axes; axis++) x[axis] = kdki_state_value(system, PART_X, axis, body);
    FOR_SOURCES(source, system, pair)
        if (source != body) least = fmin(least, distance_to(system, x, source));
    for (size_t other = body; is_ensemble(system) && (other = next_member(system, other)) != body;)
        if (is_source(system, pair_law_of(system), other)) least = fmin(least, distance_to(system, x, other));
    for (size_t i = 0; i < system->terms.count; i++) {
        const local_rows local = {.x = {away, away + 1, away + 2}};
        const placement at = {1, axes, .time = {&t, false}, .center = system->terms.at[i]->tables.center,
                              .local = &local};
        if (!at.center) continue;
        kernels->enter(&at, (void *[]){x, x + 1, x + 2}, NULL);
        least = fmin(least, norm(away, axes));
    }
    return least;
}

/* Steps that a limit keeps short say nothing, and neither do those of a body that friction brings to rest. */
static bool steps_show_size(const kdk_system *system, double step)
{
    const double longest = system->settings.longest_step;
    return !(longest > 0 && 2 * step > longest) && !kdki_follows_tables(&system->terms) &&
           !kdki_force_with(&system->terms, KDK_READS_VELOCITY) &&
           !kdki_term_of_kind(&system->terms, KDK_LAW_FIELDS) && !kdk_system_is_first_order(system) &&
           system->settings.restitution == 1;
}

static double far_size(kdk_system *system, size_t body, double step)
{
    const double x = kdki_length(system, PART_X, body);
    double size = step * kdki_length(system, PART_V, body), a[KDK_MAX_DIMENSION];
    const double nearest = kdki_nearest_center(system, body);
    if (isfinite(nearest)) {
        size = fmax(size, nearest);
    } else {
        if (!steps_show_size(system, step) || kdki_probe(system, KDK_ACCELERATION_FIELD, body, 1, a))
            return 0;
        size += step * step * norm(a, system->dimension);
        if (size < FAR * epsilon_of(system) * x) return 0; /* it rests at an equilibrium */
    }
    return FAR * size < x ? size : 0;
}

void kdki_far_orbit_sizes(kdk_system *system, size_t first, size_t count, double *sizes)
{
    const double *steps = array_row(kdki_find_array(&system->arrays, kdki_step_counts.name), 0);
    const void *longest = array_row(kdki_find_array(&system->arrays, kdki_control.name), LONGEST_DT);
    const size_t width = system->width;
    memset(sizes, 0, count * sizeof *sizes);
    /* Nearly all bodies fail this first test, which has to be quick. */
    for (int axis = 0; axis < system->dimension; axis++) {
        const void *x = part_row(system, PART_X, axis), *v = part_row(system, PART_V, axis);
        for (size_t i = 0, body = first; i < count; i++, body++)
            sizes[i] += 2 * fabs(value_at(x, body, width)) -
                        FAR * value_at(longest, body, width) * fabs(value_at(v, body, width));
    }
    for (size_t i = 0, body = first; i < count; i++, body++)
        sizes[i] = sizes[i] > 0 && steps[body] >= FEW_STEPS
                       ? far_size(system, body, value_at(longest, body, width))
                       : 0;
}
