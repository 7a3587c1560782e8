/* The command line of run, resume and plot. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

#include <kickdrift.h>

#include "cli/buffer.h"

enum { MAX_FORCES = 32, TRACKED_QUANTITIES = 4, NOT_GIVEN = -1 };

enum command_set { FOR_RUN = 1, FOR_RESUME = 2, FOR_PLOT = 4 };

/* One number, or a column with one per body. */
struct quantity {
    double value;
    const char *column;
};

struct setting {
    const char *key;
    struct quantity quantity;
};

/* NAME[:KEY=VALUE,...] */
struct spec {
    const char *name;
    int count;
    struct setting settings[KDK_MAX_PARAMETERS];
};

/* What was not given is NULL, NaN, NOT_GIVEN or false, unless it has a default. */
struct options {
    const char *file; /* the one argument that is no flag */
    const char *kind; /* of --generate */
    int64_t generated, seed;
    int force_count;
    struct spec forces[MAX_FORCES];
    struct quantity dt;
    int64_t steps;
    double until, t0;
    const char *method, *backend;
    kdk_precision precision;
    int64_t threads;
    double tolerance;
    int64_t max_halvings;
    bool track[TRACKED_QUANTITIES];
    double stop_beyond, stop_within;
    int box_axes;
    double box[KDK_MAX_DIMENSION][2];
    const char *boundary;
    const char *output, *plot, *columns[2];
    int64_t every;
    struct buffer at; /* doubles */
    const char *checkpoint;
    double checkpoint_every;
    bool json, allow_changed_force;
    struct buffer owned; /* pointers to the strings above that are not in argv */
};

/* The names that --track takes, in the order of their fields from KDK_RMIN on. */
extern const char *const tracked_names[TRACKED_QUANTITIES];

struct flag {
    const char *name;
    const char *value; /* as the help calls it; NULL for a switch */
    unsigned commands;
    const char *help;
    bool (*parse)(struct options *options, const struct flag *flag, const char *value);
    size_t member; /* the offset in the options, for a parser that several flags share */
    int64_t minimum, maximum;
};

/* Ends with a NULL name. */
extern const struct flag flags[];

void options_init(struct options *options);
/* argv[0] is the subcommand. argv is reordered, and must outlive the options. */
bool options_parse(struct options *options, enum command_set command, int argc, char **argv);
/* Fills in the defaults of a run, and refuses flags that do not fit together. */
bool options_complete_run(struct options *options);
/* A copy that lasts as long as the options do. */
char *options_keep(struct options *options, const char *text);
void options_free(struct options *options);

size_t options_at_count(const struct options *options);
double options_at(const struct options *options, size_t index);
bool options_want_snapshots(const struct options *options);

#endif
