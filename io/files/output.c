#include "io/files/output.h"

#include <string.h>

#include "io/base/failure.h"
#include "io/base/paths.h"
#include "io/files/formats.h"
#include "io/files/table.h"

/* Without snapshots, any frames before the last are the tracks of a picture, for the sink alone. */
static size_t frames_for_sink(const struct contents *contents)
{
    return options_want_snapshots(contents->options) ? contents->schedule->written
                                                     : contents->schedule->frames;
}

static bool hand_over(struct output *output, const struct rows *rows)
{
    kdkio_table_show(output->table, rows->count ? rows : NULL);
    return output->sink(output->sink_context, output->table, rows->frame, rows->first, rows->count) == 0 ||
           fail_with(KDK_CANCELLED, "the job was cancelled by the sink of its frames");
}

bool kdkio_output_announce(struct output *output, const struct contents *contents)
{
    output->contents = contents;
    if (!output->sink) return true;
    kdk_table_close(output->table);
    output->table = kdkio_table_of_blocks(contents, frames_for_sink(contents));
    return output->table && hand_over(output, &(struct rows){0});
}

bool kdkio_output_open(struct output *output)
{
    const char *path = output->contents->options->output;
    if (!path) return true;
    if (!(output->format = kdkio_format_to_write(path))) return false;
    if (!kdkio_is_standard_stream(path)) {
        if (!(output->destination = kdkio_atomic_file_open(path))) return false;
        memcpy(output->partial, output->destination->partial, sizeof output->partial);
        output->has_partial = true;
    }
    output->writer = output->format->create(output->destination, output->contents);
    return output->writer != NULL;
}

bool kdkio_output_write(struct output *output, struct rows rows)
{
    const struct contents *contents = output->contents;
    if (rows.frame >= frames_for_sink(contents)) return true;
    if (output->sink && rows.count && !hand_over(output, &rows)) return false;
    if (!options_want_snapshots(contents->options)) {
        if (rows.frame + 1 < contents->schedule->frames) return true;
        rows.frame = 0;
    }
    return !output->writer || output->format->write(output->writer, &rows);
}

static bool finish_writer(struct output *output)
{
    void *writer = output->writer;
    output->writer = NULL;
    bool finished = !writer || output->format->finish(writer);
    output->has_partial = false;
    return finished;
}

bool kdkio_output_commit(struct output *output)
{
    return finish_writer(output) && (!output->destination || kdkio_atomic_file_commit(output->destination));
}

void kdkio_output_close(struct output *output)
{
    finish_writer(output);
    kdk_atomic_file_close(output->destination);
    kdk_table_close(output->table);
}
