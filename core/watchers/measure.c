#include "measure.h"

#include "core/tile/changing.h"
#include "core/tile/sources.h"

static void call_event(const tile *tile, const condition *condition, void *const *x, void *const *v,
                       kdk_operand time, void *const *out)
{
    const kdk_force *law = condition->law;
    kdk_scalar values[KDK_MAX_PARAMETERS];
    kdk_operand lanes[KDK_MAX_PARAMETERS], exact[KDK_MAX_PARAMETERS];
    for (size_t k = 0; k < law->plugin.parameter_count; k++) {
        values[k] = KDK_C(condition->event->parameters[k]);
        lanes[k] = (kdk_operand){&values[k], false};
        exact[k] = (kdk_operand){&condition->event->parameters[k], false};
    }
    const backend *widest = kdki_force_backend(law, tile->system->settings.backend);
    kernels_of(law, widest, sizeof(kdk_scalar))
        ->evaluate(&(kdk_tile){.count = tile->count,
                               .dimension = (uint32_t)tile->system->dimension,
                               .x = x,
                               .v = v,
                               .out = out,
                               .parameters = lanes,
                               .exact_parameters = exact,
                               .time = time,
                               .any_per_body = time.per_body});
}

static void measure_from_source(tile *tile, const event *event, void *const *x, void *const *v,
                                kdk_operand time, void *out)
{
    const bool moves = event->kind == APPROACH_EVENT;
    const source_view *view = &tile->view;
    kdki_locate_sources(tile, (size_t)event->variable, 1, time, moves);
    FOR_LANES(i, tile->count) {
        kdk_real sum = kdk_splat(KDK_C(-event->value * event->value));
        for (int axis = 0; axis < tile->system->dimension; axis++) {
            const kdk_real away = kdk_narrow(widen(kdk_load(x[axis], i)) - load_wide(view->x[axis], i));
            sum += away * (moves ? kdk_load(v[axis], i) - kdk_narrow(load_wide(view->v[axis], i)) : away);
        }
        kdk_store(out, i, sum);
    }
}

void measure(tile *tile, const condition *condition, void *const *x, void *const *v, kdk_operand time,
             void *const *out)
{
    const event *event = condition->event;
    const int dimension = tile->system->dimension;
    if (condition->turns && event->kind != RADIAL_EVENT) {
        kdki_turn(tile, x, v, time);
        x = tile->local.x;
        v = tile->local.v;
    }
    if (event->kind == COLUMN_EVENT) {
        const void *column =
            event->variable < dimension ? x[event->variable] : v[event->variable - dimension];
        const kdk_scalar value = KDK_C(event->value);
        FOR_LANES(i, tile->count) kdk_store(*out, i, kdk_load(column, i) - value);
    } else if (event->kind == RADIAL_EVENT) {
        FOR_LANES(i, tile->count) kdk_store(*out, i, radial_motion(x, v, dimension, i));
    } else if (event->kind == LAW_EVENT) {
        call_event(tile, condition, x, v, time, out);
    } else {
        measure_from_source(tile, event, x, v, time, *out);
    }
}
