#include "io/job/section.h"

#include "io/base/failure.h"
#include "io/base/paths.h"
#include "io/bodies/frame.h"
#include "io/checkpoint/merge.h"

/* The places in a row of the system's. */
enum { BODY, TIME, STATE };

struct reading {
    struct section *section;
    uint64_t done; /* rows */
    bool (*goes_on)(void *context);
    void *context;
};

static bool writes_files(const struct section *section)
{
    return section->partition->ranks->index == 0;
}

static size_t row_size(const struct section *section)
{
    return section->width * sizeof(double);
}

static uint64_t rows_in_journal(const struct section *section)
{
    return section->journal.summed.size / row_size(section);
}

static bool make_schema(struct schema *schema, const struct contents *run)
{
    if (!kdkio_schema_start(schema, run->schema->dimension, run->schema->has_velocity, run->schema->numbered))
        return false;
    for (int column = 0; column < schema->numbers; column++)
        if (!kdkio_schema_set_unit(schema, column, run->schema->units[column])) return false;
    return kdkio_mark_frame(schema, run->options) &&
           kdkio_schema_add_number(schema, BODY_INDEX_COLUMN, COUNT_NUMBER) &&
           kdkio_schema_add_number(schema, "t", TIME_NUMBER) &&
           kdkio_give_unit(schema, schema->numbers - 1, run->options, "T");
}

bool kdkio_section_plan(struct section *section, const struct contents *run,
                        const struct partition *partition, struct output *output)
{
    if (!run->options->section) return true;
    section->partition = partition;
    section->output = output;
    section->width = STATE + 2 * (size_t)run->schema->dimension;

    struct options *options = &section->options;
    *options = *run->options;
    options->output = options->events;
    options->every = options->samples = NOT_GIVEN;
    options->at = NULL;
    section->schedule =
        (struct schedule){options, {NAN, NAN, 1}, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, .frames = 1, .written = 1};
    struct contents *contents = &section->contents;
    *contents = *run;
    contents->options = options;
    contents->schedule = &section->schedule;
    contents->schema = &section->schema;
    contents->bodies = 0;
    contents->is_section = true;
    return make_schema(&section->schema, run) &&
           (!writes_files(section) || kdkio_output_announce(output, contents));
}

/* /tmp is often small, or in memory. */
static const char *neighbour(const struct section *section)
{
    const struct options *options = &section->options;
    if (!writes_files(section)) return NULL;
    return options->events && !kdkio_is_standard_stream(options->events) ? options->events
                                                                         : options->checkpoint;
}

bool kdkio_section_open(struct section *section, struct journal_mark mark)
{
    if (!section->partition) return true;
    const char *checkpoint = section->options.checkpoint;
    return checkpoint && writes_files(section)
               ? kdkio_journal_open(&section->journal, checkpoint, CROSSINGS, mark)
               : kdkio_journal_open_temporary(&section->journal, CROSSINGS, neighbour(section));
}

static bool journal_message(void *context, const struct buffer *message)
{
    struct section *section = context;
    return kdkio_summed_write(&section->journal.summed, message->bytes, message->size);
}

/* Every rank holds the sources. Their crossings are rank 0's, as their records in a checkpoint are. */
static bool append_to_journal(struct section *section, const double *rows, size_t count)
{
    const struct partition *partition = section->partition;
    const size_t velocity = STATE + (size_t)section->schema.dimension;
    const double time = kdkio_scale_of(partition->scale, "T"), length = kdkio_scale_of(partition->scale, "L");
    section->block.size = 0;
    for (const double *row = rows; row < rows + count * section->width; row += section->width) {
        const size_t body = kdkio_partition_row(partition, (size_t)row[BODY]);
        if (!writes_files(section) && kdkio_sources_include(&partition->sources, body)) continue;
        double *copy = kdkio_buffer_extend(&section->block, row_size(section));
        if (!copy) return false;
        copy[TIME] = row[TIME] * time;
        for (size_t i = STATE; i < section->width; i++)
            copy[i] = row[i] * (i < velocity ? length : length / time);
        copy[BODY] = (double)body;
    }
    return journal_message(section, &section->block);
}

bool kdkio_section_drain(struct section *section)
{
    if (!section->partition) return true;
    size_t total;
    const double *rows;
    if (!kdkio_library_ok(kdk_system_crossings(section->partition->system, &total, &rows))) return false;
    for (size_t done = 0, count; (count = kdkio_block_rows(done, total)); done += count)
        if (!append_to_journal(section, rows + done * section->width, count)) return false;
    kdk_system_clear_crossings(section->partition->system);
    return true;
}

static bool read_message(void *context, struct buffer *message)
{
    struct reading *reading = context;
    const struct section *section = reading->section;
    const size_t count =
        writes_files(section) ? 0 : kdkio_block_rows(reading->done, rows_in_journal(section));
    const uint64_t start = reading->done * row_size(section);
    reading->done += count;
    return !count || (kdkio_buffer_extend(message, count * row_size(section)) &&
                      kdkio_journal_read(&section->journal, start, message->size, message->bytes));
}

/* A body's crossings stay in order, since only one rank has had it since the last time. */
static bool gather(struct section *section)
{
    struct reading reading = {.section = section};
    if (!kdkio_ranks_collect(section->partition->ranks, read_message, &reading, journal_message, section))
        return false;
    if (!reading.done) return true;
    kdkio_journal_close(&section->journal);
    return kdkio_journal_open_temporary(&section->journal, CROSSINGS, NULL);
}

bool kdkio_section_sync(struct section *section, struct journal_mark *mark)
{
    return !section->partition ||
           (gather(section) && (!writes_files(section) || kdkio_journal_sync(&section->journal, mark)));
}

static bool write_rows(void *context, const double *rows, size_t count)
{
    struct reading *reading = context;
    struct section *section = reading->section;
    const size_t columns = (size_t)section->schema.numbers,
                 state = (size_t)kdkio_schema_state_columns(&section->schema);
    section->block.size = 0;
    double *numbers = kdkio_buffer_extend(&section->block, count * columns * sizeof *numbers);
    if (!numbers) return false;
    memset(numbers, 0, section->block.size);
    for (size_t i = 0; i < count; i++, rows += section->width) {
        memcpy(numbers + i * columns, rows + STATE, state * sizeof *rows);
        memcpy(numbers + (i + 1) * columns - STATE, rows, STATE * sizeof *rows);
    }
    const struct rows block = {
        .time = NAN, .first = reading->done, .count = count, .numbers = numbers, .text = ""};
    reading->done += count;
    return kdkio_output_write(section->output, block);
}

static bool ask_host(void *context)
{
    const struct reading *reading = context;
    return reading->goes_on(reading->context);
}

static bool write_file(struct reading *reading)
{
    struct section *section = reading->section;
    struct output *output = section->output;
    section->contents.bodies = section->count = rows_in_journal(section);
    if (!section->options.events && !output->sink) return true;
    const struct merge merge = {section->width, neighbour(section), write_rows, ask_host, reading};
    return kdkio_output_announce(output, &section->contents) && kdkio_output_open(output) &&
           (section->count ? kdkio_merge(&section->journal, &merge)
                           : kdkio_output_write(output, (struct rows){.time = NAN, .text = ""}));
}

bool kdkio_section_write(struct section *section, bool (*goes_on)(void *context), void *context)
{
    struct reading reading = {section, 0, goes_on, context};
    return !section->partition || (gather(section) && (!writes_files(section) || write_file(&reading)) &&
                                   kdkio_ranks_sum(section->partition->ranks, &section->count, 1));
}

void kdkio_section_free(struct section *section)
{
    kdkio_journal_close(&section->journal);
    kdkio_buffer_free(&section->block);
    kdkio_schema_free(&section->schema);
}
