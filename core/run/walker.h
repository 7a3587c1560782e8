/* A tile, with what its stepper and its watchers keep for it. */
#ifndef KICKDRIFT_RUN_WALKER_H
#define KICKDRIFT_RUN_WALKER_H

#include "core/run/recipe.h"

typedef struct {
    const recipe *recipe;
    tile *tile;
    void *stepper, *watchers[MAX_WATCHERS];
    kdk_operand dt;
    axes start_x, start_v, start_rate;
    interval step;
    void *fraction; /* of an adaptive step, at which it ends */
    size_t *lanes;  /* room for a list of them */
    bool drops_a;   /* some tile of this stretch has ended without its accelerations */
} walker;

/* Gives NULL without memory. */
walker *kdki_walker_create(kdk_system *system, const recipe *recipe, size_t capacity);
void kdki_walker_destroy(walker *walker);
/* Shows the walker's interval to the watchers that move bodies, or to the others. */
void kdki_let_look(walker *walker, bool movers);

static inline void collect_work(walker *walker)
{
    walker->tile->system->tally.drops_a |= walker->drops_a;
    walker->drops_a = false;
    walker->tile->system->tally.body_steps += walker->tile->body_steps;
    walker->tile->body_steps = 0;
}

static inline bool has_own_rate(const law_set *laws)
{
    return laws->first_order || has_kinetic_rule(laws);
}

#endif
