/* Uses libkickdrift-io as a host would, in its own locale. With the argument h5 it tries HDF5 too. */
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <kickdrift/io.h>

#define REQUIRE(condition) require(condition, #condition, __LINE__)
#define OK(call) REQUIRE((call) == KDK_OK)
#define REFUSED(call, status, words) REQUIRE((call) == (status) && strstr(kdk_io_error_message(), words))

static void require(int holds, const char *condition, int line)
{
    if (holds) return;
    fprintf(stderr, "line %d: not true: %s\nlast message: %s\n", line, condition, kdk_io_error_message());
    exit(1);
}

static const double x[] = {0.25, 0.5}, v[] = {1, -0.5}, pull[] = {0.5, 2};

/* Two bodies under a constant pull each, which Verlet follows exactly: x + v t + pull t^2 / 2. */
static kdk_job *falling(const char *keys)
{
    char description[1024];
    snprintf(
        description, sizeof description,
        "{\"forces\": [{\"name\": \"uniform\", \"parameters\": {\"ax\": \"@pull\"}}], \"dt\": 0.125, %s}",
        keys);
    static const char *const names[] = {"a, b", "caf\xe9"};
    kdk_job *job;
    OK(kdk_job_create(&job, description));
    OK(kdk_job_set_bodies(job, 2, 1, x, v));
    OK(kdk_job_add_column(job, "PULL", pull));
    OK(kdk_job_add_text_column(job, "name", names));
    return job;
}

static double fallen(size_t body, double t)
{
    return x[body] + v[body] * t + 0.5 * pull[body] * t * t;
}

static void check_file(const char *path, size_t frames, double last_time)
{
    kdk_table *table;
    OK(kdk_table_open(&table, path, NULL, KDK_ALL_FRAMES));
    const kdk_table_info *info = kdk_table_describe(table);
    REQUIRE(info->bodies == 2 && info->frames == frames && info->dimension == 1 && info->has_velocity);
    const int columns[] = {0, kdk_table_find(table, "pull"), kdk_table_find(table, "name")};
    double time = NAN, rows[2][3];
    for (size_t frame = 0; frame < frames; frame++) {
        OK(kdk_table_time(table, frame, &time));
        OK(kdk_table_numbers(table, frame, 0, 2, 3, columns, *rows));
        for (size_t i = 0; i < 2; i++)
            REQUIRE((float)rows[i][0] == fallen(i, time) && rows[i][1] == pull[i] && isnan(rows[i][2]));
    }
    REQUIRE(time == last_time);
    kdk_column_type types[16];
    OK(kdk_table_types(table, types));
    REQUIRE(types[columns[1]] == KDK_COLUMN_REAL && types[columns[2]] == KDK_COLUMN_TEXT);
    const char *cells;
    size_t size;
    OK(kdk_table_text(table, 0, 0, 1, &cells, &size));
    REQUIRE(size > sizeof "a, b" && strcmp(cells + size - sizeof "a, b", "a, b") == 0);
    REFUSED(kdk_table_time(table, frames, &time), KDK_ERROR_ARGUMENT, "past the table");
    kdk_table_close(table);
}

static void write_and_read(const char *path, const char *keys, size_t frames, double last_time)
{
    kdk_job *job = falling(keys);
    OK(kdk_job_set(job, "output", path));
    OK(kdk_job_run(job));
    REQUIRE(strstr(kdk_job_summary(job), "\"dt\": 0.125,") &&
            strstr(kdk_job_summary(job), "\"warnings\": []"));
    kdk_job_destroy(job);
    check_file(path, frames, last_time);
}

static void *write_schedules(void *path)
{
    write_and_read(path, "\"steps\": 5, \"every\": 2", 4, 0.625);
    write_and_read(path, "\"steps\": 5, \"every\": 2, \"final_frame\": false", 3, 0.5);
    write_and_read(path, "\"steps\": 4, \"every\": 2, \"final_frame\": false", 3, 0.5);
    write_and_read(path, "\"until\": 0.4375, \"every\": 2, \"final_frame\": false", 2, 0.25);
    write_and_read(path, "\"until\": 1, \"at\": [0.0625, 0.5], \"final_frame\": false", 2, 0.5);
    return NULL;
}

static void run_in_two_threads(char *first, char *second)
{
    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, write_schedules, first) == 0);
    write_schedules(second);
    pthread_join(other, NULL);
}

static int cancel_midway(void *context, double fraction)
{
    (void)context;
    return fraction >= 0.5;
}

static int count_rows(void *context, kdk_table *table, size_t frame, size_t first, size_t count)
{
    double time, position;
    for (size_t body = first; body < first + count; body++, ++*(size_t *)context) {
        OK(kdk_table_time(table, frame, &time));
        OK(kdk_table_numbers(table, frame, body, 1, 1, (const int[]){0}, &position));
        REQUIRE(time == 0.25 * (double)frame && position == fallen(body, time));
    }
    return 0;
}

/* Leaves cancelled.ckpt and unbroken.csv for the command. */
static void cancel_and_resume(void)
{
    write_and_read("unbroken.csv", "\"steps\": 16, \"every\": 2", 9, 2);
    const char *checkpoints[] = {"cancelled.ckpt", "resumed.ckpt"};
    kdk_job *job;
    for (size_t i = 0; i < 2; i++) {
        job = falling("\"steps\": 16, \"every\": 2, \"output\": \"broken.csv\"");
        OK(kdk_job_set(job, "checkpoint", checkpoints[i]));
        kdk_job_observe(job, cancel_midway, NULL);
        REQUIRE(kdk_job_run(job) == KDK_CANCELLED && !kdk_job_summary(job) &&
                access("broken.csv", F_OK) != 0);
        kdk_job_destroy(job);
    }
    OK(kdk_job_resume(&job, "resumed.ckpt", "{\"dt\": 1}"));
    REFUSED(kdk_job_run(job), KDK_ERROR_CONFLICT, "`dt` cannot change");
    kdk_job_destroy(job);

    kdk_job *late;
    OK(kdk_job_resume(&late, "resumed.ckpt", NULL));
    OK(kdk_job_resume(&job, "resumed.ckpt", "{\"threads\": 1}"));
    size_t rows = 0;
    kdk_job_receive_frames(job, count_rows, &rows);
    OK(kdk_job_run(job));
    kdk_system *system = kdk_job_take_system(job);
    REFUSED(kdk_job_run(job), KDK_ERROR_CONFLICT, "runs once");
    kdk_job_destroy(job);
    double end[2];
    OK(kdk_system_get(system, KDK_POSITION, 0, 2, end));
    REQUIRE(rows == 18 && end[0] == fallen(0, 2) && end[1] == fallen(1, 2));
    kdk_system_destroy(system);
    check_file("broken.csv", 9, 2);

    /* It would cut the snapshots back to what its older checkpoint knew. */
    REFUSED(kdk_job_run(late), KDK_ERROR_DATA, "another run has written");
    kdk_job_destroy(late);
}

static void push(void *context, size_t count, int dimension, const double *t, const double *const *position,
                 const double *const *velocity, double *const *a)
{
    (void)dimension, (void)t, (void)position, (void)velocity;
    for (size_t i = 0; i < count; i++) a[0][i] = *(const double *)context;
}

static void use_own_force(void)
{
    double acceleration = 4, end[2];
    kdk_force *force;
    OK(kdk_force_create(&force, "caf\xe9", 0, push, &acceleration));
    for (int checkpoint = 0; checkpoint < 2; checkpoint++) {
        kdk_job *job;
        OK(kdk_job_create(&job, "{\"forces\": [{\"name\": \"mine\"}], \"dt\": 0.5, \"until\": 1}"));
        OK(kdk_job_set_bodies(job, 2, 1, x, v));
        OK(kdk_job_attach_force(job, 0, force));
        if (checkpoint) {
            OK(kdk_job_set(job, "checkpoint", "never.ckpt"));
            REFUSED(kdk_job_run(job), KDK_ERROR_CONFLICT, "make the law a plugin");
        } else {
            OK(kdk_job_run(job));
            kdk_system *system = kdk_job_take_system(job);
            OK(kdk_system_get(system, KDK_POSITION, 0, 2, end));
            REQUIRE(end[0] == 3.25 && end[1] == 2 && strstr(kdk_job_summary(job), "\"caf\\\\xE9\""));
            kdk_system_destroy(system);
        }
        kdk_job_destroy(job);
    }
    kdk_force_close(force);
}

static void be_refused(void)
{
    kdk_job *job;
    kdk_table *table;
    REFUSED(kdk_job_create(&job, "{\"tolerance\": -0.5}"), KDK_ERROR_ARGUMENT,
            "`tolerance` must be above 0, not -0.5");
    REFUSED(kdk_job_create(NULL, NULL), KDK_ERROR_ARGUMENT, "NULL");
    REQUIRE(kdk_table_open(&table, "none.csv", NULL, 0) == KDK_ERROR_FILE && errno == ENOENT && !table);

    job = falling("\"steps\": 1, \"output\": \"never.csv\"");
    REFUSED(kdk_job_add_column(job, "VX", pull), KDK_ERROR_ARGUMENT, "already have a column vx");
    OK(kdk_job_add_column(job, "y", pull));
    REFUSED(kdk_job_run(job), KDK_ERROR_DATA, "could not be read back");
    kdk_job_destroy(job);
}

static void read_capitals(void)
{
    FILE *file = fopen("capitals.csv", "w");
    REQUIRE(file && fputs("SNAPSHOT,BODY_INDEX,X,VX\n0,0,1.5,0\n1,0,2.5,0\n", file) >= 0 &&
            fclose(file) == 0);
    kdk_table *table;
    OK(kdk_table_open(&table, "capitals.csv", NULL, 0));
    REQUIRE(kdk_table_describe(table)->frames == 2);
    kdk_table_close(table);
}

int main(int argc, char **argv)
{
    REQUIRE(setlocale(LC_ALL, "") != NULL);
    run_in_two_threads("first.csv", "second.csv");
    if (argc > 1 && strcmp(argv[1], "h5") == 0) run_in_two_threads("first.h5", "second.h5");
    cancel_and_resume();
    use_own_force();
    be_refused();
    read_capitals();
    printf("the decimal mark is %s\n", localeconv()->decimal_point);
    return 0;
}
