/* Runs a job on bodies of our own, and reads the snapshots back from its file.
 *     cc job.c $(pkg-config --cflags --libs kickdrift-io) -o job */
#include <stdio.h>

#include <kickdrift/io.h>

static const char description[] =
    "{\"forces\": [{\"name\": \"kepler\", \"parameters\": {\"gm\": \"@gm\"}}],"
    " \"method\": \"yoshida4\", \"precision\": \"float64\", \"dt\": 0.001,"
    " \"at\": [0, 1.5707963267948966, 3.141592653589793], \"output\": \"orbits.csv\"}";

static kdk_status run(void)
{
    /* Two circular orbits, the second twice as fast. */
    const double x[] = {1, 0, 1, 0}, v[] = {0, 1, 0, 2}, gm[] = {1, 4};
    kdk_job *job = NULL;
    kdk_status status = kdk_job_create(&job, description);
    if (!status) status = kdk_job_set_bodies(job, 2, 2, x, v);
    if (!status) status = kdk_job_add_column(job, "gm", gm);
    if (!status) status = kdk_job_run(job);
    for (size_t i = 0; kdk_job_warning(job, i); i++)
        fprintf(stderr, "warning: %s\n", kdk_job_warning(job, i));
    kdk_job_destroy(job);
    return status;
}

static kdk_status show(void)
{
    kdk_table *table = NULL;
    kdk_status status = kdk_table_open(&table, "orbits.csv", NULL, KDK_ALL_FRAMES);
    for (size_t frame = 0; !status && frame < kdk_table_describe(table)->frames; frame++) {
        const int columns[] = {kdk_table_find(table, "t"), kdk_table_find(table, "x")};
        double rows[2][2];
        status = kdk_table_numbers(table, frame, 0, 2, 2, columns, *rows);
        if (!status) printf("t = %.4f: x = %.4f and %.4f\n", rows[0][0], rows[0][1], rows[1][1]);
    }
    kdk_table_close(table);
    return status;
}

int main(void)
{
    if (run() == KDK_OK && show() == KDK_OK) return 0;
    fprintf(stderr, "%s\n", kdk_io_error_message());
    return 1;
}
