/* The items that start each frame of a LAMMPS dump. */
#pragma once

#include "io/csv/lines.h"
#include "io/table/schema.h"

/* Starts zeroed. */
struct dump {
    size_t atoms;                    /* that the present frame declares */
    const struct dump_units *units;  /* or NULL */
    char columns[MAX_ROW_BYTES + 1]; /* the names, which all frames share */
};

/* Whether a line, or a file, starts a frame. */
bool kdkio_is_dump_item(const char *text);
/* Reads from the line in hand up to the one that names the frame's columns. */
bool kdkio_dump_begin_frame(struct dump *dump, struct csv_lines *lines);
/* Gives a unit to each column that has none and that the dump's style covers. */
bool kdkio_dump_give_units(const struct dump *dump, struct schema *schema);
/* At the end of the file, with the rows of its last frame. */
bool kdkio_dump_check_end(const struct dump *dump, const struct csv_lines *lines, size_t rows);
