/* A system's forces as one set of equations y′ = f(y, t), and the plan of their Taylor series. */
#pragma once

#include "core/graph/series.h"
#include "core/tile/laws.h"

/* One value of a table in time. */
typedef struct {
    const table *table;
    int value;
} history_value;

/* The graph's parameters are MAX_ARGUMENTS for each term, and then these for each history: its value and its
 * derivatives. */
enum { CUBIC_TERMS = 4 };

/* The variables are the axes of x, and then of v. */
typedef struct equations {
    series_plan plan;
    const kdk_lookup *tables[KDK_MAX_TABLES];
    size_t table_count, history_count;
    history_value histories[];
} equations;

/* Gives the laws their equations. Free them even after a failure. */
kdk_status kdki_bind_equations(law_set *laws, const kdk_system *system, int order);
/* Fills an empty graph with the variables' rates, for forces that read and follow no tables. */
kdk_status kdki_equations_graph(struct graph *made, const law_set *laws, const kdk_system *system);
/* Allows NULL. */
void kdki_free_equations(equations *own);
