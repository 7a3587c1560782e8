/* A potential that jumps has an infinite force there, which no step could feel. Newton's method finds points
 * on each surface where pieces meet, and the potential is compared across it. */
#include "core/base/mix.h"
#include "core/formula/formula.h"
#include "core/graph/derivative.h"
#include "core/graph/program.h"

#include <math.h>

enum { POINTS = 16, MOST_ROUNDS = 160 };
/* Relative to the distance from the origin. */
#define CONVERGED 1e-13
#define NEAR 1e-11

typedef struct {
    int axes;
    kdk_operand parameters[KDK_MAX_PARAMETERS];
    double times[POINTS];
    program potential;
} search;

typedef double rows[3][POINTS];

static void run(const search *self, const program *code, rows x, rows out)
{
    void *const from[] = {x[0], x[1], x[2]}, *const to[] = {out[0], out[1], out[2]};
    kdki_interpreter(kdki_widest_backend()->id, sizeof(double))
        ->evaluate(&(kdk_tile){.count = POINTS,
                               .dimension = (uint32_t)self->axes,
                               .x = from,
                               .out = to,
                               .parameters = self->parameters,
                               .time = {self->times, true},
                               .context = &(law_programs){.value = *code}});
}

/* Of the step that takes a point to where a comparison's sides are equal. */
static kdk_status compile_newton(program *made, const graph *potential, const node_id sides[2], int axes)
{
    OWNED graph own = {0};
    graph *g = &own;
    TRY(kdki_extract(g, potential, sides, 2, sizeof(double)));
    node_id x[3], slopes[3], norm = NUMBER(0);
    const node_id gap = sides[1] ? OF2(SUBTRACT, g->outputs[0], g->outputs[1]) : g->outputs[0];
    for (int axis = 0; axis < axes; axis++) x[axis] = kdki_input(g, REAL, KDK_IN_POSITION, (uint32_t)axis);
    kdki_gradient(g, gap, 1, x, (size_t)axes, slopes);
    for (int axis = 0; axis < axes; axis++) norm = PLUS(norm, TIMES(slopes[axis], slopes[axis]));
    for (int axis = 0; axis < 3; axis++)
        g->outputs[axis] = axis < axes ? OF2(MULTIPLY, slopes[axis], OF2(DIVIDE, gap, norm)) : 0;
    return kdki_compile(made, g, sizeof(double));
}

static double size_at(rows x, int i)
{
    return fabs(x[0][i]) + fabs(x[1][i]) + fabs(x[2][i]);
}

/* Moves points from several distances to the surface. Those that do not get there have no size. */
static void find_surface(const search *self, const program *newton, rows x, double *sizes)
{
    rows step = {{0}};
    double starts[POINTS];
    for (int i = 0; i < POINTS; i++) {
        for (int axis = 0; axis < self->axes; axis++)
            x[axis][i] = ldexp((double)(int64_t)mix((uint64_t)i * 3 + (uint64_t)axis + 1), 2 * (i / 2) - 68);
        starts[i] = size_at(x, i);
    }
    for (int round = 0, moving = 1; moving && round < MOST_ROUNDS; round++) {
        run(self, newton, x, step);
        moving = 0;
        for (int i = 0; i < POINTS; i++) {
            for (int axis = 0; axis < self->axes; axis++) x[axis][i] -= step[axis][i];
            sizes[i] = size_at(x, i) > 1e-25 * starts[i] ? size_at(x, i) : starts[i];
            moving += size_at(step, i) > CONVERGED * sizes[i];
            if (!(size_at(step, i) <= CONVERGED * sizes[i])) sizes[i] = NAN;
        }
    }
}

static kdk_status compare_sides(const search *self, rows x, const double *sizes)
{
    static const double offsets[] = {NEAR, -NEAR, 1e3 * NEAR, -1e3 * NEAR, 0.1, -0.1},
                        way[] = {0.64, 0.6, 0.48};
    rows moved, found[COUNT_OF(offsets)];
    for (size_t k = 0; k < COUNT_OF(offsets); k++) {
        for (int axis = 0; axis < 3; axis++)
            for (int i = 0; i < POINTS; i++) moved[axis][i] = x[axis][i] + offsets[k] * way[axis] * sizes[i];
        run(self, &self->potential, moved, found[k]);
    }
    /* Rounded constants leave a step that is nothing beside the variation nearby. At some points that is 0.
     */
    double around = 0;
    for (int i = 0; i < POINTS; i++) {
        const double own = fabs(found[4][0][i] - found[0][0][i]) + fabs(found[5][0][i] - found[0][0][i]);
        if (own > 4 * fabs(found[0][0][i] - found[1][0][i]) && (around == 0 || own < around)) around = own;
    }
    for (int i = 0; i < POINTS; i++) {
        const double here = found[0][0][i], jump = fabs(here - found[1][0][i]);
        /* Beside a step each side is level, as it is not beside a pole or on a slope. */
        const double sides = fabs(found[2][0][i] - here) + fabs(found[3][0][i] - found[1][0][i]);
        if (jump > 4 * sides && jump > 1e-4 * around + 1e-13 * fabs(here))
            return FAIL(
                KDK_ERROR_CONFLICT,
                "the potential has a step of %.3g at (%.4g, %.4g, %.4g), where its force would be infinite; "
                "make its pieces meet, or smooth the step with tanh",
                jump, x[0][i], x[1][i], x[2][i]);
    }
    return KDK_OK;
}

static kdk_status check_surface(search *self, const graph *potential, const node_id sides[2])
{
    program newton = {0};
    rows x = {{0}};
    double sizes[POINTS];
    kdk_status status = compile_newton(&newton, potential, sides, self->axes);
    if (!status && !self->potential.by_variation[0])
        status = kdki_compile(&self->potential, potential, sizeof(double));
    if (!status) find_surface(self, &newton, x, sizes);
    kdki_free_program(&newton);
    return status ? status : compare_sides(self, x, sizes);
}

kdk_status kdki_check_continuity(const graph *potential, const double *parameters, double t, int axes)
{
    search self = {.axes = axes};
    for (int k = 0; k < KDK_MAX_PARAMETERS; k++) self.parameters[k].values = &parameters[k];
    for (int i = 0; i < POINTS; i++) self.times[i] = t + (i % 2 ? ldexp(0.37, 2 * i - 2) : 0);
    kdk_status status = KDK_OK;
    FOR_NODES(n, potential) {
        const node *own = &potential->nodes[n];
        /* A stair's edge is where its argument meets its value, and an angle's cut where y is 0. */
        const node_id sides[] = {own->operands[0], own->operation == KDK_OP_FLOOR   ? n
                                                   : own->operation == KDK_OP_ATAN2 ? 0
                                                                                    : own->operands[1]};
        if (!status && parts_pieces(own)) status = check_surface(&self, potential, sides);
    }
    kdki_free_program(&self.potential);
    return status;
}
