/* Forces that are nothing but graphs. */
#pragma once

#include "core/formula/formula.h"

/* KDK_READS_TIME and KDK_READS_VELOCITY, where they hold. */
unsigned kdki_flags_of(const graph *g);
/* Completes a descriptor with the interpreter's kernels. The force then owns the graphs. */
kdk_status kdki_force_of_graphs(kdk_force **force, formula *graphs, kdk_plugin head);
