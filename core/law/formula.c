/* A force from a formula: its graphs, and the interpreter's kernels. */
#include "formula.h"

#include "core/graph/derivative.h"
#include "core/law/graphs.h"
#include "simd/float_mode.h"

#include <kickdrift/private.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

unsigned kdki_flags_of(const graph *g)
{
    unsigned flags = 0;
    FOR_NODES(n, g)
        flags |= is_input(&g->nodes[n], KDK_IN_TIME) * KDK_READS_TIME |
                 is_input(&g->nodes[n], KDK_IN_VELOCITY) * KDK_READS_VELOCITY;
    return flags;
}

kdk_status kdki_force_of_graphs(kdk_force **force, formula *graphs, kdk_plugin head)
{
    kdk_kernels kernels[2 * BACKEND_COUNT];
    const kdk_kernels *list[2 * BACKEND_COUNT];
    uint32_t count = 0;
    for (; kdki_backend_at(count / 2); count++) {
        list[count] =
            memcpy(&kernels[count], kdki_interpreter(kdki_backend_at(count / 2)->id, count % 2 ? 8 : 4),
                   sizeof *kernels);
        if (!graphs->potential.count) kernels[count].potential = NULL;
    }
    head.abi_version = KDK_ABI_VERSION;
    head.size = sizeof head;
    head.parameter_size = sizeof(kdk_parameter);
    head.kernels_count = count;
    head.kernels_size = sizeof *kernels;
    head.kernels = list;
    TRY(kdk_force_adopt(force, &head));
    (*force)->formula = graphs;
    (*force)->is_interpreted = true;
    return KDK_OK;
}

static kdk_status make_graphs(formula *made, parsed_formula *parsed)
{
    graph *g = &parsed->g;
    const bool is_potential = parsed->kind == OF_POTENTIAL;
    node_id x[3], pull[3] = {g->outputs[0], g->outputs[1], g->outputs[2]};
    for (uint32_t axis = 0; axis < 3; axis++) x[axis] = kdki_input(g, REAL, KDK_IN_POSITION, axis);
    const node_id derived = g->count;
    if (is_potential) {
        kdki_gradient(g, g->outputs[0], -1, x, 3, pull);
        TRY(kdki_lower(&made->potential, g, g->outputs, 1, g->count));
    }
    TRY(kdki_lower(&made->value, g, pull, is_potential ? 3 : (size_t)parsed->components, derived));

    kdk_status status = kdki_infer_dimensions(parsed, pull);
    bool has_units = false;
    for (size_t k = 0; k < parsed->parameter_count; k++)
        has_units |= parsed->parameters[k].has_dimension &&
                     memcmp(&parsed->parameters[k].given, &(kdk_dimension){0}, sizeof(kdk_dimension)) != 0;
    if (status == KDK_ERROR_CONFLICT && !has_units)
        status = (made->inconsistency = strdup(kdk_error_message())) ? KDK_OK : FAIL_MEMORY();
    return status;
}

static kdk_status describe(formula *made, const parsed_formula *parsed, kdk_force **force)
{
    static const char *const heads[] = {
        [OF_ACCELERATION] = "a = ", [OF_POTENTIAL] = "Phi = ", [OF_EVENT] = ""};
    kdk_parameter parameters[KDK_MAX_PARAMETERS];
    memcpy(made->parameters, parsed->parameters, sizeof made->parameters);
    for (size_t k = 0; k < parsed->parameter_count; k++)
        parameters[k] = (kdk_parameter){made->parameters[k].name,
                                        made->parameters[k].dimension,
                                        "as in the formula",
                                        made->parameters[k].value,
                                        -INFINITY,
                                        INFINITY,
                                        0};
    const size_t size = parsed->length + sizeof "Phi = ";
    if (!(made->text = malloc(size))) return FAIL_MEMORY();
    snprintf(made->text, size, "%s%.*s", heads[parsed->kind], (int)parsed->length, parsed->text);

    const uint32_t axes = parsed->kind == OF_ACCELERATION ? (uint32_t)parsed->components : 3;
    return kdki_force_of_graphs(
        force, made,
        (kdk_plugin){
            .name = "formula",
            .description = parsed->kind == OF_EVENT ? "An event from a formula" : "A force from a formula",
            .formula = made->text,
            .kind = parsed->kind == OF_EVENT ? KDK_LAW_EVENT : KDK_LAW_ACCELERATION,
            .flags = kdki_flags_of(&made->value) | kdki_flags_of(&made->potential),
            .min_dimension = axes == 3 ? 1 : axes,
            .max_dimension = axes,
            .parameter_count = (uint32_t)parsed->parameter_count,
            .parameters = parameters,
            .units = made->inconsistency ? KDK_NO_DIMENSIONS : "",
        });
}

/* What would otherwise be refused only when a run begins. */
static kdk_status try_out(const kdk_force *force)
{
    bound_law bound = {0};
    kdk_status status = kdki_interpret(&bound, force, NULL, sizeof(float));
    kdki_unbind(&bound);
    if (!status && force->plugin.kind != KDK_LAW_EVENT)
        status = kdki_bind_features(&bound, force, NULL, sizeof(float));
    kdki_unbind(&bound);
    double values[KDK_MAX_PARAMETERS] = {0};
    for (size_t k = 0; k < force->plugin.parameter_count; k++)
        if (isnan(values[k] = force->parameters[k].default_value)) return status;
    return status ? status : kdki_check_pieces(force, values, 0, 3);
}

kdk_status kdk_force_parse(kdk_force **force, const char *kind, const char *text)
{
    static const char *const kinds[] = {
        [OF_ACCELERATION] = "acceleration", [OF_POTENTIAL] = "potential", [OF_EVENT] = "event"};
    if (!force || !kind || !text) return FAIL_NULL("force, kind and text");
    USE_DEFAULT_FLOAT_MODE;
    size_t choice;
    TRY(kdki_choose("kind of formula", kind, kinds, COUNT_OF(kinds), &choice));
    __attribute__((cleanup(kdki_free_parsed))) parsed_formula parsed = {(formula_kind)choice, .text = text};
    TRY(kdki_parse_formula(&parsed));
    formula *made = calloc(1, sizeof *made);
    kdk_force *own = NULL;
    kdk_status status = made ? make_graphs(made, &parsed) : FAIL_MEMORY();
    if (status || (status = describe(made, &parsed, &own))) {
        kdki_free_formula(made);
        return status;
    }
    if ((status = kdki_survey_graph(own)) || (status = try_out(own)))
        kdk_force_close(own);
    else
        *force = own;
    return status;
}

kdk_status kdk_force_source(const kdk_force *force, char **source)
{
    if (!force || !source) return FAIL_NULL("force and source");
    if (!force->formula) return FAIL(KDK_ERROR_CONFLICT, "%s is no formula", force->plugin.name);
    return (*source = kdki_print_law(&force->plugin, &force->formula->value, &force->formula->potential))
               ? KDK_OK
               : FAIL_MEMORY();
}
