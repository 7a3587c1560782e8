/* The laws that a description names. */
#pragma once

#include "io/base/buffer.h"
#include "io/description/options.h"
#include "io/units/scale.h"

struct attached_data {
    char *name;
    const kdk_data *data;
};

struct forces {
    const struct force_list *list;
    const kdk_force *laws[MAX_FORCES];
    kdk_force *opened[MAX_FORCES];   /* those that the host did not give */
    struct buffer attached;          /* tables that the host gave */
    const struct units *units;       /* the run's */
    struct scale scale;              /* of all numbers that the system is given */
    kdk_force *rescaled[MAX_FORCES]; /* the laws at that scale, unless it is 1 */
    const char *folder;              /* where a resumed run began */
};

/* What an assignment of a file means to a law. */
struct table_source {
    enum { AS_TABLE, AS_CENTER, AS_HISTORY, AS_PATHS } use;
    const char *file; /* of this length, and not ended */
    size_t length;
    const char *column; /* of a history; NULL if none is named */
};

struct table_source kdkio_table_source(const kdk_force *law, const struct assignment *set);

/* Loads the laws that are still NULL, and checks the parameters' names and numbers. */
bool kdkio_forces_open(struct forces *forces, const struct force_list *list);
void kdkio_forces_close(struct forces *forces);

/* What a parameter was given, or else its default. */
struct quantity kdkio_force_parameter(const struct forces *forces, int force, size_t index);
/* Whether it is one of the law's own parameters. */
bool kdkio_is_parameter(const kdk_force *law, const char *name);
/* Whether the force is between bodies. Its first parameter is then each source's strength. */
bool kdkio_force_has_sources(const struct forces *forces, int force);
bool kdkio_forces_have_tree(const struct forces *forces);
/* Whether any force gives its sources' paths. */
bool kdkio_forces_give_paths(const struct forces *forces);
/* The law's own, however it was found. */
const char *kdkio_force_name(const struct forces *forces, int force);

/* NULL if the parameter was given nothing. */
const struct quantity *kdkio_assigned(const struct force_entry *entry, const char *parameter);
/* Whether what looks like a file is a number with a unit. */
bool kdkio_carries_unit(const kdk_force *law, const struct assignment *set);
/* The units that the laws declare, or NULL. Fails if they differ. */
bool kdkio_forces_units(const struct forces *forces, const char **declared);
/* For a column or a table that has a unit: the run's units, or else those that its laws declare. */
bool kdkio_units_at_hand(const struct forces *forces, const char *what, struct units *units);

/* Turns a parameter's value into the system's. */
bool kdkio_parameter_at_scale(const struct forces *forces, int force, const char *name, double *value);

static inline const kdk_force *law_at_scale(const struct forces *forces, int force)
{
    return forces->rescaled[force] ? forces->rescaled[force] : forces->laws[force];
}
