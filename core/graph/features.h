/* What an adaptive step must not pass over: a law's switches, the flanks of its exponentials, and the cores
 * of its steep powers. The error estimate sees only the stages, and far from such a feature they feel
 * nothing. */
#pragma once

#include "core/base/error.h"

struct graph;

/* The groups of rows in `more` of kdk_tile. Its x, v and time are those of the step's start. */
enum { MIDDLE_X, MIDDLE_V, END_X, END_V, STEP_LENGTH, STEP_GROUPS };

/* Fills an empty graph, whose one output is a step's length over the longest that the features allow. It has
 * none if the law has no features. */
kdk_status kdki_bound_steps(struct graph *g, const struct graph *law, size_t width);
