#include "cli/frame.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "cli/ranks.h"
#include "cli/report.h"

/* Starts a message. The numbers and then the text of its rows follow. */
struct block_header {
    uint64_t frame, first, count;
};

struct frame_source {
    struct job *job;
    kdk_system *system;
    size_t frame, done;
    const char *text;
};

static bool add_computed(struct job *job, bool wanted, const char *name, kdk_field field)
{
    if (!wanted) return true;
    job->computed[job->frame.numbers - schema_state_columns(&job->frame)] = field;
    return schema_add_number(&job->frame, name);
}

static bool has_time_column(const struct job *job)
{
    const struct options *options = &job->options;
    const struct schema *bodies = &job->bodies.schema;
    /* The t of an earlier output would be stale if it passed through. */
    bool had_one = schema_find(bodies, "t") != NO_COLUMN && schema_find(bodies, "status") != NO_COLUMN;
    return had_one || options->dt.column || !isnan(options->stop_beyond) || !isnan(options->stop_within) ||
           options_want_snapshots(options);
}

static bool is_replaced(const struct job *job, const char *name)
{
    if (strcasecmp(name, SNAPSHOT_COLUMN) == 0 || strcasecmp(name, BODY_INDEX_COLUMN) == 0)
        return options_want_snapshots(&job->options) || schema_is_series(&job->bodies.schema);
    for (int column = 0; column < job->frame.numbers; column++)
        if (strcmp(name, job->frame.names[column]) == 0) return true;
    return false;
}

bool frame_plan(struct job *job)
{
    const struct schema *bodies = &job->bodies.schema;
    bool tolerance = !isnan(job->options.tolerance);
    if (!schema_start(&job->frame, bodies->dimension, !kdk_system_is_first_order(job->system),
                      bodies->numbered) ||
        !add_computed(job, has_time_column(job), "t", KDK_TIME) ||
        !add_computed(job, tolerance, "dt", KDK_DT) ||
        !add_computed(job, tolerance, "error", KDK_ERROR_ESTIMATE))
        return false;
    for (int i = 0; i < TRACKED_QUANTITIES; i++)
        if (!add_computed(job, job->options.track[i], tracked_names[i], (kdk_field)(KDK_RMIN + i)))
            return false;
    if (!add_computed(job, true, "status", KDK_STATUS)) return false;
    for (int i = 0; i < bodies->texts; i++) {
        const char *name = bodies->names[bodies->numbers + i];
        job->replaced[i] = is_replaced(job, name);
        if (!job->replaced[i] && !schema_add_text(&job->frame, name)) return false;
    }
    return true;
}

kdk_field frame_field(const struct job *job, int column)
{
    int state = schema_state_columns(&job->frame);
    if (column >= state) return job->computed[column - state];
    return column < job->frame.dimension ? KDK_POSITION : KDK_VELOCITY;
}

static bool encode_numbers(const struct frame_source *source, size_t count, struct buffer *message)
{
    const struct job *job = source->job;
    size_t columns = (size_t)job->frame.numbers;
    double *numbers = buffer_extend(message, count * columns * sizeof(double));
    if (!numbers) return false;
    for (size_t column = 0, width; column < columns; column += width) {
        kdk_field field = frame_field(job, (int)column);
        width = field == KDK_POSITION || field == KDK_VELOCITY ? (size_t)job->frame.dimension : 1;
        if (!library_ok(kdk_system_get(source->system, field, job->sources_before + source->done, count,
                                       job->scratch)))
            return false;
        for (size_t i = 0; i < count; i++)
            memcpy(numbers + i * columns + column, job->scratch + i * width, width * sizeof(double));
    }
    return true;
}

static bool encode_block(void *context, struct buffer *message)
{
    struct frame_source *source = context;
    const struct job *job = source->job;
    size_t count = block_rows(source->done, job->share_count);
    if (!count) return true;
    struct block_header header = {source->frame, job->share_first + source->done, count};
    if (!buffer_append(message, &header, sizeof header) || !encode_numbers(source, count, message))
        return false;
    for (size_t row = 0; row < count; row++)
        for (int i = 0; i < job->bodies.schema.texts; i++, source->text = skip_cells(source->text, 1))
            if (!job->replaced[i] && !buffer_append_string(message, source->text)) return false;
    source->done += count;
    return true;
}

bool frame_collect(struct job *job, kdk_system *system, size_t frame, message_sink *sink, void *context)
{
    struct frame_source source = {job, system, frame, 0, job->text.bytes};
    return ranks_collect(encode_block, &source, sink, context);
}

static bool is_whole(const struct job *job, const struct buffer *message, struct rows *rows)
{
    struct block_header header;
    if (message->size < sizeof header) return false;
    memcpy(&header, message->bytes, sizeof header);
    size_t columns = (size_t)job->frame.numbers,
           text = sizeof header + header.count * columns * sizeof(double);
    if (header.frame >= job->schedule.frames || header.count > BLOCK_ROWS || text > message->size)
        return false;
    *rows = (struct rows){.frame = header.frame,
                          .time = schedule_goal(&job->schedule, header.frame).time,
                          .first = header.first,
                          .count = header.count,
                          .numbers = (const double *)(message->bytes + sizeof header),
                          .text = message->bytes + text};
    for (size_t i = 1; i <= rows->count; i++) {
        double status = rows->numbers[i * columns - 1];
        if (!(status >= KDK_BODY_OK && status <= KDK_BODY_UNCONVERGED)) return false;
    }
    return holds_cells(rows->text, message->size - text, rows->count * (size_t)job->frame.texts);
}

bool frame_decode(const struct job *job, const struct buffer *message, struct rows *rows)
{
    return is_whole(job, message, rows) || fail("the saved snapshots do not fit this run");
}
