/* The bodies that a rank holds, and the steps that bring them from an input into its system. */
#pragma once

#include "io/bodies/epochs.h"
#include "io/description/forces.h"
#include "io/description/schedule.h"
#include "io/table/input.h"

enum { MAX_BINDINGS = MAX_FORCES * (KDK_MAX_PARAMETERS + 1) + 4, BINDS_CLOCK = -1, BINDS_RADIUS = -2 };

/* A column that gives a force's parameter, or dt, the start, the end or a radius, one value per body. */
struct binding {
    int force; /* or BINDS_CLOCK, or BINDS_RADIUS */
    const char *parameter;
    kdk_field field; /* of the clock */
    bool selects_sources;
    int column;
    double factor;       /* into the run's units */
    const double *blank; /* what a blank cell stands for, or NULL */
};

/* The sources of a force between bodies. */
struct sources {
    size_t count;
    struct buffer rows;  /* among all bodies, rising */
    struct buffer names; /* a cell for each, if the bodies have a column `name` */
};

/* A rank's partition is an even part of all bodies. Its system holds the sources before that, the partition,
 * and the sources after it. A body has a row among all bodies, and a place in the system. */
struct partition {
    const kdk_ranks *ranks;
    struct input *input; /* has no reader if the bodies are generated */
    const struct options *options;
    const struct forces *forces; /* NULL for a system that the host steps */

    const struct schema *schema; /* of the input */
    size_t total;                /* the bodies of all ranks */
    size_t first, count, sources_before;
    bool has_orbits;        /* some body, on any rank, came with elements */
    struct sources sources; /* listed only for several ranks, or for keys that name one */
    double *systems;        /* in an ensemble, while it loads: for each row of all, the first of its system */
    int most_members;
    int bound;
    struct binding bindings[MAX_BINDINGS];
    struct epochs epochs; /* has no `days` unless the run has `dates` */
    kdk_system *system;
    struct buffer text; /* the partition's cells */
    double *scratch;    /* room for one field of a block of bodies */
};

/* ---- partition.c ---- */

size_t kdkio_partition_row(const struct partition *partition, size_t place);
size_t kdkio_partition_place(const struct partition *partition, size_t row);
/* How many bodies from this place on are one block of rows; 0 past the last. */
size_t kdkio_partition_block(const struct partition *partition, size_t place);
/* Reads a field of a block of the partition's bodies, from `done` on. */
bool kdkio_partition_get(const struct partition *partition, kdk_field field, size_t done, double *values);
/* Multiplies a field, which has `width` values a body, in the partition's system or a copy of it. */
bool kdkio_multiply_field(const struct partition *partition, kdk_system *system, kdk_field field,
                          size_t width, double factor);
void kdkio_partition_free(struct partition *partition);

/* What 1 of this dimension in the system is in the run's units. */
static inline double scale_of(const struct partition *partition, const char *dimension)
{
    return kdkio_scale_of(partition->forces->scale, dimension);
}

/* ---- columns.c ---- */

/* What turns a column's numbers into the system's. `use` names what calls for the dimension, or is NULL. */
bool kdkio_column_factor(const struct partition *partition, int column, const char *dimension,
                         const char *use, double *factor);
/* What turns the times of an earlier output into the run's. */
bool kdkio_time_factor(const struct input *input, const struct units *units, double *factor);

/* ---- sources.c ---- */

/* Reads through the input, and fails on finding more than `most`. */
bool kdkio_sources_list(struct partition *partition, size_t most);
bool kdkio_sources_include(const struct sources *sources, size_t row);
/* How many sources the text numbers or names, up to two, and their rows. */
size_t kdkio_sources_count_named(const struct sources *sources, const char *text, size_t rows[2]);
/* Fails unless that is one. `use` starts a message. */
bool kdkio_sources_find(const struct sources *sources, const char *use, const char *text, size_t *row);
/* For kdkio_schema_add_named. NULL unless each source has a name of its own. */
json_t *kdkio_sources_labels(const struct sources *sources);
/* The same for the sources whose paths are given, by their numbers. NULL if there are none. */
json_t *kdkio_given_labels(const kdk_system *system);
/* The number of such a source, by its name or its digits, or −1. */
double kdkio_given_number(const kdk_system *system, const char *text);

static inline size_t source_row(const struct sources *sources, size_t index)
{
    return ((const size_t *)sources->rows.bytes)[index];
}

/* ---- systems.c ---- */

/* Reads through the input, and moves the ends of the partition to where they cut no system. */
bool kdkio_find_systems(struct partition *partition);
bool kdkio_give_systems(struct partition *partition);

/* ---- tables.c and table_units.c ---- */

bool kdkio_give_tables(kdk_system *system, const struct forces *forces);
/* That of the column which a parameter follows in a file. NULL if it has none, or on failure. */
const char *kdkio_history_unit(const struct forces *forces, struct table_source source,
                               char unit[KDK_UNIT_SIZE]);
/* Whether some force reads a table from this file. */
bool kdkio_is_table_file(const struct forces *forces, const char *path);
/* Gives a copy in the system's numbers, for kdk_data_free, or NULL if the data serve as they are. Only what
 * was read from a file has units. */
bool kdkio_convert_table(kdk_data **converted, const kdk_data *data, bool is_from_file,
                         const struct forces *forces, int force, const struct assignment *set);

/* ---- Loading, a file for each step ---- */

struct energies;

/* All ranks call this, with a partition that is zeroed from `schema` on. If one fails with KDK_ERROR_RANGE
 * all do, and they can then try again together. It completes the period. */
bool kdkio_load_partition(struct partition *partition, struct energies *start, struct period *period);
bool kdkio_bindings_find(struct partition *partition);
bool kdkio_configure(const struct partition *partition);
bool kdkio_place_orbits(struct partition *partition);
bool kdkio_settle_period(const struct partition *partition, struct period *period);
/* The scale at which the run's numbers are near 1. It looks at all bodies, so every rank chooses the same. */
bool kdkio_choose_scale(const struct partition *partition, struct scale *scale);
