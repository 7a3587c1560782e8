/* A run: its options, this rank's bodies, and how far it has come. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "cli/input.h"
#include "cli/options.h"
#include "cli/schedule.h"

enum { MAX_COMPUTED_COLUMNS = 8, MAX_BINDINGS = MAX_FORCES * KDK_MAX_PARAMETERS + 1, BINDS_DT = -1 };

/* A column that gives a force's parameter, or dt, one value per body. */
struct binding {
    int force; /* or BINDS_DT */
    const char *parameter;
    int column;
    bool selects_sources;
};

/* What a checkpoint keeps of the run's course. Its members are part of the file format. */
struct bookmark {
    uint64_t frames_done; /* all of them once the end is reached */
    int64_t steps;        /* NOT_GIVEN if it differs between bodies */
    int64_t track_every;  /* see schedule_make */
    uint64_t spool_size, spool_checksum;
    double source_energy; /* at the start, or NaN */
    uint32_t plugin_checksums[MAX_FORCES];
};

struct job {
    struct options options;
    struct buffer arguments; /* of the run command, as cells */
    struct buffer folder;    /* where that command ran */
    struct schedule schedule;
    struct bookmark bookmark;

    kdk_force *forces[MAX_FORCES];
    int binding_count;
    struct binding bindings[MAX_BINDINGS];

    /* The system is the sources before this rank's share, the share, then the sources after it. */
    struct input bodies; /* only its schema and count outlast loading */
    kdk_system *system;
    size_t share_first, share_count, sources_before;
    struct buffer text;   /* the share's cells */
    double *start_energy; /* of the share, or NULL if it is not conserved */
    double *scratch;      /* room for one field of a block of bodies */

    /* A frame has the state, the computed columns with the status last, then the text columns that remain. */
    struct schema frame;
    kdk_field computed[MAX_COMPUTED_COLUMNS];
    bool replaced[MAX_COLUMNS]; /* for each text column of the bodies */

    double seconds; /* spent stepping */
};

/* forces.c: loads the plugins, and checks the parameters that are numbers. */
bool job_open_forces(struct job *job);
/* Lists the bindings, once the bodies' schema is known. */
bool job_find_bindings(struct job *job);
bool job_attach_forces(struct job *job);
/* What a parameter was given, or else its default. */
struct quantity job_parameter(const struct job *job, int force, size_t index);

/* settings.c: refuses a wrong method or backend before any file is read. */
bool job_check_names(const struct job *job);
/* Applies the options to a system that has its bodies. */
bool job_configure(struct job *job);

/* share.c: consecutive bodies that this rank holds. */
struct span {
    size_t first, count; /* among all bodies */
    size_t local;        /* the first one's place in the system */
};
/* Takes this rank's share, and lists what it holds as spans in order. */
bool job_divide(struct job *job, struct buffer *spans);

/* load.c: makes the system of the open input, or of generated bodies if there is none. */
bool job_load(struct job *job);

#endif
