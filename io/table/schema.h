/* The columns of a table of bodies. */
#pragma once

#include <stdbool.h>

#include <jansson.h>

enum { MAX_COLUMNS = 1024, STATE_NAME_SIZE = 16, NO_COLUMN = -1 };

/* The columns that make a CSV file a series of snapshots. */
#define SNAPSHOT_COLUMN "snapshot"
#define BODY_INDEX_COLUMN "body_index"
/* Only a state that is not inertial has this column. */
#define REFERENCE_FRAME_COLUMN "reference_frame"

enum { LONGEST_LABEL = 255 };

enum number_kind {
    LANE_NUMBER, /* has the precision of the run */
    TIME_NUMBER, /* a double in every precision */
    COUNT_NUMBER,
    NAMED_NUMBER, /* a whole number that stands for a name, or for none */
    STATUS_NUMBER
};

/* Columns of numbers come first, starting with the positions and the velocities. Columns of text follow. */
struct schema {
    int dimension;
    bool has_velocity;
    bool numbered; /* x0, x1, … rather than x, y, z */
    int numbers, texts;
    char *names[MAX_COLUMNS];
    char *units[MAX_COLUMNS];      /* as their source spells them; NULL where there is none */
    char *datatypes[MAX_COLUMNS];  /* as in ECSV, with any subtype after a space; NULL unless declared */
    bool is_computed[MAX_COLUMNS]; /* a column of text that an earlier run wrote, and that a new one drops */
    bool knows_computed;           /* which checkpoints up to release 1.1 do not say */
    enum number_kind kinds[MAX_COLUMNS];
    json_t *labels[MAX_COLUMNS]; /* of named numbers: each name, under its number's digits */
};

char *kdkio_state_name(char name[STATE_NAME_SIZE], bool numbered, bool velocity, int axis);
/* The axis that a name such as "vy" or "x12" stands for, or NO_COLUMN. */
int kdkio_axis_of(const char *name, bool numbered, bool velocity);
/* Starts a schema with the state columns. */
bool kdkio_schema_start(struct schema *schema, int dimension, bool has_velocity, bool numbered);
bool kdkio_schema_add_number(struct schema *schema, const char *name, enum number_kind kind);
/* Takes over the labels. */
bool kdkio_schema_add_named(struct schema *schema, const char *name, json_t *labels);
/* The name that a number of this column stands for, "" for none, or NULL if it is just a number. */
const char *kdkio_schema_label(const struct schema *schema, int column, double value);
bool kdkio_schema_add_text(struct schema *schema, const char *name);
/* These two take NULL and "" for none. */
bool kdkio_schema_set_unit(struct schema *schema, int column, const char *unit);
bool kdkio_schema_set_datatype(struct schema *schema, int column, const char *datatype);
void kdkio_schema_forget_units(struct schema *schema);
int kdkio_schema_state_columns(const struct schema *schema);
/* The column of this name, or else of this name in another letter case, or NO_COLUMN. */
int kdkio_schema_find(const struct schema *schema, const char *name);
/* Whether it has the columns of a series of snapshots. */
bool kdkio_schema_is_series(const struct schema *schema);
/* The names from column `first` on, for a message. Valid until the thread's next call. */
const char *kdkio_schema_list(const struct schema *schema, int first);
void kdkio_schema_free(struct schema *schema);
