/* Writes plain CSV: commas, decimal points, one header line. */
#include <math.h>
#include <string.h>

#include <csv.h>

#include "cli/frame.h"
#include "cli/number.h"
#include "cli/output.h"

static void write_text(FILE *file, const char *text)
{
    size_t length = strlen(text);
    if (strpbrk(text, ",\"\r\n") || (length && (strchr(" \t", text[0]) || strchr(" \t", text[length - 1]))))
        csv_fwrite(file, text, length);
    else
        fputs_unlocked(text, file);
}

static void write_header(FILE *file, const struct job *job)
{
    if (options_want_snapshots(&job->options)) fputs(SNAPSHOT_COLUMN "," BODY_INDEX_COLUMN ",", file);
    for (int column = 0; column < job->frame.numbers + job->frame.texts; column++) {
        if (column) fputc(',', file);
        write_text(file, job->frame.names[column]);
    }
    fputc('\n', file);
}

/* Times are doubles in every precision. */
static void write_number(FILE *file, const struct job *job, int column, double value)
{
    kdk_field field = frame_field(job, column);
    char text[NUMBER_SIZE];
    if (field == KDK_STATUS)
        fputs_unlocked(kdk_body_status_name((kdk_body_status)value), file);
    else if (field == KDK_TIME || field == KDK_DT || isnan(value))
        fputs_unlocked(format_number(text, value), file);
    else
        fprintf(file, "%.*g", job->options.precision == KDK_FLOAT32 ? 9 : 17, value);
}

void csv_write_rows(FILE *file, const struct job *job, const struct rows *rows)
{
    if (rows->frame == 0 && rows->first == 0) write_header(file, job);
    const double *number = rows->numbers;
    const char *cell = rows->text;
    for (size_t i = 0; i < rows->count; i++) {
        if (options_want_snapshots(&job->options)) fprintf(file, "%zu,%zu,", rows->frame, rows->first + i);
        for (int column = 0; column < job->frame.numbers; column++) {
            if (column) fputc_unlocked(',', file);
            write_number(file, job, column, *number++);
        }
        for (int column = 0; column < job->frame.texts; column++, cell = skip_cells(cell, 1)) {
            fputc_unlocked(',', file);
            write_text(file, cell);
        }
        fputc_unlocked('\n', file);
    }
}
