/* libkickdrift-io: files of bodies, and jobs that run a JSON description against them. See docs/jobs.md.
 *
 * A call that returns kdk_status can fail, and then leaves a message for kdk_io_error_message(). After
 * KDK_ERROR_FILE, errno has the system's reason. The library never exits, installs a signal handler or heeds
 * the locale, and it uses a standard stream only as the file "-".
 * A table or a job may be used by one thread at a time; different ones are independent. */
#ifndef KICKDRIFT_IO_H
#define KICKDRIFT_IO_H

#include <stdio.h>

#include <kickdrift.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Why the calling thread's last failed call into this library failed. Valid until its next one.
 * Messages and warnings put the keys of a description in backquotes. */
const char *kdk_io_error_message(void);

/* ---- Units. See docs/units.md. ----
 * `units` are a run's: a length and a time, such as "kpc,Myr". A dimension is one such as "L^3/T^2". */

/* Converts a number with its unit, such as "-3 Gyr", after checking it against the dimension. `name` is for
 * messages. */
kdk_status kdk_units_value(const char *units, const char *name, const char *measure, const char *dimension,
                           double *value);
enum { KDK_UNIT_SIZE = 400 };
/* Writes the unit of a dimension, such as "kpc Myr-1" for "L/T", and "" for "1". */
kdk_status kdk_units_spell(const char *units, const char *dimension, char unit[KDK_UNIT_SIZE]);
/* Gives a copy of the force, for you to close, whose defaults and own tables are in these units. */
kdk_status kdk_units_force(const char *units, const kdk_force *force, kdk_force **converted);
enum { KDK_EVENT_SIZE = 8192 };
/* Writes an event such as "vz=10km/s:up" with plain numbers, for kdk_system_set_section. It loads any plugin.
 */
kdk_status kdk_units_event(const char *units, const char *event, char plain[KDK_EVENT_SIZE]);

/* ---- Tables: the frames of a file of bodies ---- */

typedef struct kdk_table kdk_table;

/* Later releases may append members: reach it only through the library's pointer. */
typedef struct kdk_table_info {
    size_t bodies, frames;
    int dimension, has_velocity;
    int numbers; /* the leading columns, which hold numbers: positions, velocities, and a job's results */
    int columns; /* those, and then the columns of text */
    const char *const *names;
    const double *periods;    /* for each axis, the length at which positions wrap; 0 if none is known */
    const char *const *units; /* of each column, or NULL for one that has none */
} kdk_table_info;

/* Of a CSV file with more bodies than this, only the last frame is kept, unless you ask for KDK_ALL_FRAMES.
 * The others then wait in a temporary file, and are quickest to read a frame at a time. */
enum { KDK_FEW_BODIES = 100, KDK_ALL_FRAMES = 1 };

/* Opens H5MD if the name says so, or else CSV. description is NULL, or has keys that say how to read it,
 * such as "group" and "header". */
kdk_status kdk_table_open(kdk_table **table, const char *path, const char *description, unsigned flags);
/* NULL is allowed. */
void kdk_table_close(kdk_table *table);

const kdk_table_info *kdk_table_describe(const kdk_table *table);
/* Warnings about the file; NULL past the last. */
const char *kdk_table_warning(const kdk_table *table, size_t index);
/* The column of this name, or else of this name in another letter case, or −1. */
int kdk_table_find(const kdk_table *table, const char *name);

/* Reads `width` chosen columns of the bodies first … first + count − 1 into values, row after row.
 * A cell of text that is no number gives NaN. */
kdk_status kdk_table_numbers(kdk_table *table, size_t frame, size_t first, size_t count, size_t width,
                             const int *columns, double *values);
/* Gives those bodies' cells of text, row after row, each ended by a NUL. Valid until the table's next call.
 */
kdk_status kdk_table_text(kdk_table *table, size_t frame, size_t first, size_t count, const char **cells,
                          size_t *size);
/* In a job's frames, some numbers stand for the names that a file has, such as those of `status` and `hit`.
 * Gives that name, or NULL if the value is just a number. */
const char *kdk_table_label(const kdk_table *table, int column, double value);
/* The frame's time, or in a CSV file of snapshots its first body's. NaN if there is none. */
kdk_status kdk_table_time(kdk_table *table, size_t frame, double *time);

typedef enum kdk_column_type {
    KDK_COLUMN_INTEGER = 0,
    KDK_COLUMN_REAL = 1,
    KDK_COLUMN_TEXT = 2
} kdk_column_type;

/* For each column, the narrowest of int64, double and text that holds it without loss in every frame. */
kdk_status kdk_table_types(kdk_table *table, kdk_column_type *types);

/* ---- Data: the tables that forces read, as CSV or HDF5. See docs/models.md. ---- */

kdk_status kdk_data_read(kdk_data **data, const char *path);
/* These two are only for what kdk_data_read gave, or NULL. The first is NULL for an array that has no unit.
 */
const char *kdk_data_unit(const kdk_data *data, size_t array);
void kdk_data_free(kdk_data *data);
/* For CSV, the axes come first, in their order. */
kdk_status kdk_data_write(const kdk_data *data, const char *path);
/* With a unit, or NULL, for each array. */
kdk_status kdk_data_write_with_units(const kdk_data *data, const char *const *units, const char *path);

/* ---- Jobs ----
 * Create or resume one, give it what it needs, and run it once. kdk_job_description and kdk_job_run fill in
 * the defaults and check that the keys fit together; after either, keys, bodies and forces are fixed. */

typedef struct kdk_job kdk_job;

/* Takes a description, or NULL for an empty one, and checks each key by itself. It touches no file. */
kdk_status kdk_job_create(kdk_job **job, const char *description);
/* Opens a checkpoint. changes is NULL, or a description with keys that may differ on resuming. */
kdk_status kdk_job_resume(kdk_job **job, const char *checkpoint, const char *changes);
/* NULL is allowed. */
void kdk_job_destroy(kdk_job *job);

/* Overrides a key with a value in the command line's notation, such as "kepler:gm=1" for "forces".
 * Later calls add to the lists "forces", "track" and "at". */
kdk_status kdk_job_set(kdk_job *job, const char *key, const char *value);

/* Bodies in your memory, in place of "bodies" or "generate": count × dimension values each, and v NULL for a
 * first-order system. Arrays given to it, or as columns, must last until kdk_job_run returns. */
kdk_status kdk_job_set_bodies(kdk_job *job, size_t count, int dimension, const double *x, const double *v);
/* Gives those bodies a column, which passes through to the output and can serve as "@name". */
kdk_status kdk_job_add_column(kdk_job *job, const char *name, const double *values);
kdk_status kdk_job_add_text_column(kdk_job *job, const char *name, const char *const *cells);
/* Says what unit a column of those bodies is in: one of the state, such as "vx", or one that you added. */
kdk_status kdk_job_set_unit(kdk_job *job, const char *column, const char *unit);
/* Uses your open force, which must outlive the job, for entry `index` of "forces", whose name is then not
 * looked up. A job with a checkpoint refuses it. */
kdk_status kdk_job_attach_force(kdk_job *job, size_t index, const kdk_force *force);
/* Uses your data, which must last until kdk_job_run returns, where "forces" names this file. A name that
 * starts with KDK_IN_MEMORY is never looked for on disk. */
kdk_status kdk_job_attach_data(kdk_job *job, const char *name, const kdk_data *data);
#define KDK_IN_MEMORY "memory:"

/* The observer is called on the running thread once the bodies are loaded, before any file is written; then
 * every few tenths of a second and at each frame; and with 1 while the output is finished.
 * A result other than 0 cancels the job. */
void kdk_job_observe(kdk_job *job, kdk_observer *observer, void *context);

/* Gets the output's rows in order, on rank 0, a block at a time; with a checkpoint, all at the end. Only
 * those rows of the table can be read, and only during the call. A first call with a count of 0, before any
 * step, shows the columns. With "plot", there are also frames for an animation or for a few bodies' tracks. A
 * result other than 0 cancels the job. */
typedef int kdk_frame_sink(void *context, kdk_table *table, size_t frame, size_t first, size_t count);
void kdk_job_receive_frames(kdk_job *job, kdk_frame_sink *sink, void *context);
/* The same for the rows of "events", as one frame that comes at the end. A count of 0 shows the table before
 * any step, when it has no rows, and again once their number is known. */
void kdk_job_receive_crossings(kdk_job *job, kdk_frame_sink *sink, void *context);

/* Processes that run one job together. Each function gives 0 on success.
 * A rank whose job fails just returns from kdk_job_run. You must then make the others' next sum or max fail,
 * and their jobs return KDK_CANCELLED. Rank 0 writes every file. */
typedef struct kdk_ranks {
    int count, index;
    void *context;
    /* Replace the values with their sum, or their maximum, over all ranks. */
    int (*sum)(void *context, uint64_t *values, int count);
    int (*max)(void *context, double *values, int count);
    /* Blocking, and in order. Both sides give the same size, which is at most INT_MAX. */
    int (*send)(void *context, int to, const void *bytes, size_t size);
    int (*receive)(void *context, int from, void *bytes, size_t size);
} kdk_ranks;

/* The table is copied. */
void kdk_job_set_ranks(kdk_job *job, const kdk_ranks *ranks);

/* The complete description, valid until the job is destroyed. It loads no plugin and reads no bodies. */
kdk_status kdk_job_description(kdk_job *job, const char **description);
/* Loads the forces and the bodies, steps to the end, and writes the output. After KDK_CANCELLED there is a
 * checkpoint to resume if the job has one, and no output. */
kdk_status kdk_job_run(kdk_job *job);

/* The job's warnings and its system's so far, each once; NULL past the last. Rank 0 has those of all ranks.
 */
const char *kdk_job_warning(const kdk_job *job, size_t index);
/* The JSON of `kickdrift run --json`, valid until the job is destroyed; NULL unless the job has finished. */
const char *kdk_job_summary(const kdk_job *job);
/* Hands you the system of a job that has finished, for you to destroy; NULL otherwise, or a second time.
 * Under ranks it has this rank's bodies, and every source. If the summary has a "scale", the system's numbers
 * are in those units of length and time. */
kdk_system *kdk_job_take_system(kdk_job *job);

/* ---- The checks that end a job, for a system that you step yourself ---- */

typedef struct kdk_review kdk_review;

/* Begin before the first step, and end after the last. The system must last until then. */
kdk_status kdk_review_begin(kdk_review **review, kdk_system *system);
kdk_status kdk_review_end(kdk_review *review);
/* Of bodies that failed, are unresolved, or have a large estimated error; NULL past the last. */
const char *kdk_review_warning(const kdk_review *review, size_t index);
/* NULL is allowed. */
void kdk_review_destroy(kdk_review *review);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
