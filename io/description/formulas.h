/* The forces that a description gives as formulas. */
#pragma once

#include "io/description/options.h"

/* The unit of the column that a value names, of the bodies or of a table; or NULL. */
typedef const char *unit_finder(void *context, const struct assignment *set);

/* The units of its values settle the dimensions that the formula leaves open. `unit_of` is NULL until the
 * bodies are known. */
bool kdkio_formula_open(kdk_force **law, const struct force_entry *entry, unit_finder *unit_of,
                        void *context);
/* Keeps the dimension of a value that is about to lose its unit, so that the formula reads the same again. */
void kdkio_formula_note_dimension(json_t *force, const struct assignment *set);
