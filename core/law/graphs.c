#include "graphs.h"

#include "core/formula/formula.h"
#include "core/graph/features.h"
#include "core/graph/series.h"
#include "core/graph/trace.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

kdk_status kdki_check_graph(const kdk_force *force)
{
    if (force->formula || (force->kernels[KDK_GRAPH][0].evaluate && force->kernels[KDK_GRAPH][1].evaluate))
        return KDK_OK;
    if (force->callback)
        return FAIL(
            KDK_ERROR_CONFLICT,
            "%s has no graph, since it is a function of the program's own; write it as a formula or a law",
            force->plugin.name);
    return FAIL(KDK_ERROR_PLUGIN,
                "the plugin of %s has no graph: rebuild it with this release's kickdrift-cc, a C++ compiler, "
                "and gpu among any --backends",
                force->plugin.name);
}

kdk_status kdki_graph_of(graph *g, const kdk_force *force, const kdk_lookup *const *tables, size_t width,
                         bool is_potential)
{
    const kdk_plugin *law = &force->plugin;
    if (force->formula) {
        const graph *own = is_potential ? &force->formula->potential : &force->formula->value;
        return kdki_extract(g, own, own->outputs, KDK_GRAPH_OUTPUTS, width);
    }
#ifdef __wasm__
    if (!force->callback) return kdki_linked_graph(g, law->name, width);
#endif
    TRY(kdki_check_graph(force));
    const kdk_kernels *listing = &force->kernels[KDK_GRAPH][width == sizeof(double)];
    const kdk_status status =
        kdki_trace(g, is_potential ? listing->potential : listing->evaluate, width, tables, law->table_count);
    if (status != KDK_ERROR_CONFLICT) return status;
    return FAIL(status,
                "%s has no graph, since its law looks at single lanes or at their bits, copies lanes as "
                "bytes, keeps a state, loops "
                "on kdk_any or takes over %d operations",
                law->name, MOST_NODES);
}

kdk_status kdki_bind_graph(bound_law *made, const graph *g, size_t width)
{
    if (!(made->context = made->programs = calloc(1, sizeof *made->programs))) return FAIL_MEMORY();
    return kdki_compile(&made->programs->value, g, width);
}

kdk_status kdki_interpret(bound_law *made, const kdk_force *force, const kdk_lookup *const *tables,
                          size_t width)
{
    OWNED graph value = {0}, potential = {0};
    TRY(kdki_graph_of(&value, force, tables, width, false));
    TRY(kdki_bind_graph(made, &value, width));
    if (!force->present[0]->potential) return KDK_OK;
    TRY(kdki_graph_of(&potential, force, tables, width, true));
    return kdki_compile(&made->programs->potential, &potential, width);
}

kdk_status kdki_bind(bound_law *made, const kdk_force *force, const kdk_lookup *const *tables,
                     const backend *limit, size_t width)
{
    *made = (bound_law){kernels_of(force, kdki_force_backend(force, limit), width), (void *)force, NULL};
    return force->is_interpreted ? kdki_interpret(made, force, tables, width) : KDK_OK;
}

kdk_status kdki_bind_features(bound_law *made, const kdk_force *force, const kdk_lookup *const *tables,
                              size_t width)
{
    const kdk_plugin *described = &force->plugin;
    if (described->flags & KDK_SMOOTH || described->kind == KDK_LAW_PAIR) return KDK_OK;
    OWNED graph law = {0}, bound = {0};
    const kdk_status status = kdki_graph_of(&law, force, tables, width, false);
    if (status) return status == KDK_ERROR_MEMORY ? status : KDK_OK; /* a law without a graph still steps */
    TRY(kdki_bound_steps(&bound, &law, width));
    return bound.outputs[0] ? kdki_bind_graph(made, &bound, width) : KDK_OK;
}

void kdki_unbind(bound_law *own)
{
    if (own->programs) kdki_free_program(&own->programs->value);
    if (own->programs) kdki_free_program(&own->programs->potential);
    free(own->programs);
    *own = (bound_law){0};
}

static kdk_status find_breaks(kdk_force *force)
{
    OWNED graph g = {0};
    if (kdki_graph_of(&g, force, NULL, sizeof(double), false) == KDK_ERROR_MEMORY) return KDK_ERROR_MEMORY;
    bool selects = false;
    FOR_NODES(n, &g) {
        const int operation = g.nodes[n].varies >= WITH_TIME ? g.nodes[n].operation : KDK_OP_CONSTANT;
        force->has_breaks |= operation == KDK_OP_ATAN2 || operation == KDK_OP_DIVIDE;
        selects |= operation == KDK_OP_SELECT;
    }
    force->has_breaks &= !selects;
    return KDK_OK;
}

static kdk_status find_series_cost(kdk_force *force)
{
    OWNED graph law = {0};
    force->series_cost = INFINITY;
    if (force->plugin.table_count || force->plugin.paths || force->plugin.kind >= KDK_LAW_PAIR) return KDK_OK;
    const kdk_status status = kdki_graph_of(&law, force, NULL, sizeof(double), false);
    if (!status) force->series_cost = kdki_series_cost(&law);
    return status == KDK_ERROR_MEMORY || isnan(force->series_cost) ? FAIL_MEMORY() : KDK_OK;
}

kdk_status kdki_survey_graph(kdk_force *force)
{
    TRY(find_series_cost(force));
    if (force->plugin.kind == KDK_LAW_EVENT && !force->plugin.table_count) return find_breaks(force);
    const bool is_built = force->kernels[KDK_GRAPH][1].potential && !force->plugin.table_count &&
                          strcmp(force->plugin.name, "formula") == 0;
    if (!is_built && !(force->formula && force->formula->potential.count)) return KDK_OK;
    OWNED graph potential = {0};
    if (kdki_graph_of(&potential, force, NULL, sizeof(double), true) == KDK_ERROR_MEMORY)
        return KDK_ERROR_MEMORY;
    size_t count = 0;
    FOR_NODES(n, &potential) count += parts_pieces(&potential.nodes[n]);
    force->has_pieces = count > 0;
    if (count <= MOST_SWITCHES) return KDK_OK;
    return FAIL(KDK_ERROR_RANGE, "a potential can switch at %d surfaces; give one of more as a table",
                MOST_SWITCHES);
}

kdk_status kdki_check_pieces(const kdk_force *force, const double *values, double t, int axes)
{
    if (!force->has_pieces) return KDK_OK;
    OWNED graph potential = {0};
    TRY(kdki_graph_of(&potential, force, NULL, sizeof(double), true));
    return kdki_check_continuity(&potential, values, t, axes < 3 ? axes : 3);
}
