#include "tree_force.h"

kdk_status kdki_reserve_tree(const law_set *laws, kdk_system *system)
{
    const source_set *sources = &laws->sources;
    if (!sources->is_tree) return KDK_OK;
    for (int k = TREE_SOFTENING; k <= TREE_ACCURACY; k++)
        if (sources->term->columns[k] != NO_COLUMN)
            return FAIL(KDK_ERROR_CONFLICT,
                        "tree-gravity takes far sources together, so all bodies share one %s: give a number",
                        sources->term->force->parameters[k].name);
    if (sources->count > MOST_BODIES_IN_TREE)
        return FAIL(KDK_ERROR_ARGUMENT, "tree-gravity takes at most %d bodies", MOST_BODIES_IN_TREE);
    const size_t bytes = laws->kernels->tree->bytes(sources->count, laws->thread_limit);
    if (bytes <= system->tree_bytes) return KDK_OK;
    void *memory = kdki_array_create(bytes, 1);
    if (!memory) return FAIL_MEMORY();
    kdki_array_destroy(system->tree);
    system->tree = memory;
    system->tree_bytes = bytes;
    return KDK_OK;
}

void kdki_sum_by_tree(tile *tile, const kdk_tile *call, bool wants_potential)
{
    kdk_system *system = tile->system;
    const law_set *laws = tile->laws;
    /* A step that is taken again for an event does without. */
    for (uint32_t axis = 0; !tile->holds_sources && !call->add && axis < call->dimension; axis++)
        laws->kernels->fill(call->count, call->out[axis], 0);
    const bool is_off = laws->sources.term->columns[0] == NO_COLUMN && laws->sources.term->values[0] == 0;
    if (!tile->holds_sources || (is_off && call->add)) return;
    const int used = laws->kernels->tree->sum(
        &(tree_sum){call->count, system->dimension, call->x, laws->sources.strength,
                    *(const double *)call->exact_parameters[TREE_SOFTENING].values,
                    *(const double *)call->exact_parameters[TREE_ACCURACY].values, wants_potential, call->add,
                    call->out, system->tree, &tile->pool_owner->pool, laws->thread_limit,
                    system->sharing.count ? &system->sharing : NULL});
    if (used > system->tally.threads_used) system->tally.threads_used = used;
}
