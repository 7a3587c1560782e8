#pragma once

#include "core/graph/graph.h"

/* Fills an empty graph with what a plugin's kernel of KDK_GRAPH lists. `tables` is NULL if the law has none.
 * KDK_ERROR_CONFLICT, with no message, if the law does what a graph cannot hold. */
kdk_status kdki_trace(graph *g, void (*kernel)(const kdk_tile *), size_t width,
                      const kdk_lookup *const *tables, size_t table_count);
/* Differs from that of every other recording. */
uint64_t kdki_new_serial(void);
