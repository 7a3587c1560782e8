/* The one shape in which bodies travel between files and a system: blocks of rows under a schema. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cli/buffer.h"

enum {
    MAX_COLUMNS = 1024,
    BLOCK_ROWS = 4096,
    FEW_BODIES = 100, /* the most whose tracks are drawn */
    STATE_NAME_SIZE = 16,
    NO_COLUMN = -1
};

/* The columns that make a CSV file a series of snapshots. */
#define SNAPSHOT_COLUMN "snapshot"
#define BODY_INDEX_COLUMN "body_index"

/* Columns of numbers come first, starting with the positions and the velocities. Columns of text follow. */
struct schema {
    int dimension;
    bool has_velocity;
    bool numbered; /* x0, x1, … rather than x, y, z */
    int numbers, texts;
    char *names[MAX_COLUMNS];
};

/* A view of consecutive bodies in one frame. */
struct rows {
    size_t frame;
    double time; /* NaN if it is unknown, or differs between bodies */
    size_t first, count;
    const double *numbers; /* row after row */
    const char *text;      /* row after row, each cell ended by a NUL */
    /* A checkpoint has these in place of numbers. */
    const void *records;
    const double *start_energy;
};

char *state_name(char name[STATE_NAME_SIZE], bool numbered, bool velocity, int axis);
/* Starts a schema with the state columns. */
bool schema_start(struct schema *schema, int dimension, bool has_velocity, bool numbered);
bool schema_add_number(struct schema *schema, const char *name);
bool schema_add_text(struct schema *schema, const char *name);
int schema_state_columns(const struct schema *schema);
/* The column of this name, or else of this name in another letter case, or NO_COLUMN. */
int schema_find(const struct schema *schema, const char *name);
/* Whether it has the columns of a series of snapshots. */
bool schema_is_series(const struct schema *schema);
/* The names from column `first` on, for a message. Valid until the next call. */
const char *schema_list(const struct schema *schema, int first);
void schema_free(struct schema *schema);

const char *skip_cells(const char *text, size_t count);
/* The cell of a text column, in the row that starts at row. */
const char *cell_of(const struct schema *schema, const char *row, int column);
/* The number in any column of row `index`, whose text starts at row; NaN if it is none. */
double rows_number(const struct schema *schema, const struct rows *rows, size_t index, const char *row,
                   int column);
/* The time of the frame or, in a series of snapshots that has none, of its first body. */
double rows_time(const struct schema *schema, const struct rows *rows);
size_t count_cells(const char *text, size_t size);
/* Whether size bytes are exactly so many cells. */
bool holds_cells(const char *text, size_t size, size_t count);
/* The size of the block that starts after `done` of `total` rows. */
size_t block_rows(size_t done, size_t total);

#endif
