/* Gives a system's forces the tables that a description names. */
#ifndef IO_BODIES_TABLES_H
#define IO_BODIES_TABLES_H

#include "io/description/forces.h"

bool kdkio_give_tables(kdk_system *system, const struct forces *forces);
/* Whether some force reads a table from this file. */
bool kdkio_is_table_file(const struct forces *forces, const char *path);

#endif
