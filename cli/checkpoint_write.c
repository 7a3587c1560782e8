#include <math.h>
#include <string.h>

#include "cli/checkpoint.h"
#include "cli/checksum.h"
#include "cli/ranks.h"
#include "cli/replacement.h"
#include "cli/report.h"

struct entry_source {
    const struct job *job;
    size_t done;
    const char *text;
    struct buffer records;
};

bool checkpoint_check(const char *path)
{
    if (ranks_index() != 0) return true;
    if (!replacement_check(path)) return false;
    FILE *file = fopen(path, "rbe");
    if (!file) return true;
    struct checkpoint_header header = {0};
    size_t size = fread(&header, 1, sizeof header, file);
    fclose(file);
    if (size && memcmp(header.magic, CHECKPOINT_MAGIC, sizeof header.magic) != 0)
        return fail("%s exists and is not a checkpoint; give --checkpoint another name", path);
    return !size || header.finished ||
           fail("%s holds an unfinished run; go on with kickdrift resume %s, or delete it to start afresh",
                path, path);
}

static bool encode_entries(void *context, struct buffer *message)
{
    struct entry_source *source = context;
    const struct job *job = source->job;
    size_t count = block_rows(source->done, job->share_count), size = kdk_system_saved_size(job->system);
    source->records.size = 0;
    char *records = buffer_extend(&source->records, count * size);
    if (!records ||
        !library_ok(kdk_system_save(job->system, job->sources_before + source->done, count, records)))
        return false;
    for (size_t i = 0; i < count; i++, source->done++) {
        const char *row = source->text;
        source->text = skip_cells(row, (size_t)job->bodies.schema.texts);
        struct checkpoint_entry entry = {job->start_energy ? job->start_energy[source->done] : NAN,
                                         (uint64_t)(source->text - row)};
        if (!buffer_append(message, &entry, sizeof entry) ||
            !buffer_append(message, records + i * size, size) ||
            !buffer_append(message, row, entry.text_size))
            return false;
    }
    return true;
}

static bool write_entries(void *context, const struct buffer *message)
{
    return summed_write(context, message->bytes, message->size);
}

static bool write_header(struct summed_file *summed, const struct job *job)
{
    const struct schema *schema = &job->bodies.schema;
    struct buffer strings = {0};
    bool listed = buffer_append_string(&strings, job->folder.bytes);
    for (int i = 0; i < schema->texts; i++)
        listed = listed && buffer_append_string(&strings, schema->names[schema->numbers + i]);
    listed = listed && buffer_append(&strings, job->arguments.bytes, job->arguments.size);
    struct checkpoint_header header = {
        .version = CHECKPOINT_VERSION,
        .finished = job->bookmark.frames_done == job->schedule.frames,
        .count = job->bodies.count,
        .dimension = (uint32_t)schema->dimension,
        .has_velocity = schema->has_velocity,
        .numbered = schema->numbered,
        .texts = (uint32_t)schema->texts,
        .record_size = (uint32_t)kdk_system_saved_size(job->system),
        .arguments = (uint32_t)count_cells(job->arguments.bytes, job->arguments.size),
        .strings_size = strings.size,
        .bookmark = job->bookmark,
    };
    memcpy(header.magic, CHECKPOINT_MAGIC, sizeof header.magic);
    bool written = listed && summed_write(summed, &header, sizeof header) &&
                   summed_write(summed, strings.bytes, strings.size);
    buffer_free(&strings);
    return written;
}

static bool begin(struct replacement *file, struct summed_file *summed, const struct job *job)
{
    if (!replacement_open(file, job->options.checkpoint)) return false;
    *summed = (struct summed_file){.file = file->file, .name = file->name};
    return write_header(summed, job);
}

static bool end(struct replacement *file, struct summed_file *summed)
{
    uint32_t checksum = summed->checksum;
    return summed_write(summed, &checksum, sizeof checksum) && replacement_commit(file);
}

bool checkpoint_write(struct job *job)
{
    struct replacement file = {0};
    struct summed_file summed = {0};
    struct entry_source source = {.job = job, .text = job->text.size ? job->text.bytes : ""};
    bool writes = ranks_index() == 0;
    bool written = (!writes || begin(&file, &summed, job)) &&
                   ranks_collect(encode_entries, &source, write_entries, &summed) &&
                   (!writes || end(&file, &summed));
    replacement_discard(&file);
    buffer_free(&source.records);
    return written;
}
