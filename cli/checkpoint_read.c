#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/checkpoint.h"
#include "cli/checksum.h"
#include "cli/report.h"

_Static_assert(sizeof(struct checkpoint_header) == 240, "the header's layout is part of the file format");

struct checkpoint_reader {
    FILE *file;
    uint64_t size;
    off_t first_entry;
    size_t next; /* the body whose entry the file is at */
    struct buffer records, text;
    double start_energy[BLOCK_ROWS];
};

static bool damaged(const struct input *input)
{
    return fail("%s is damaged: it is truncated or altered", input->name);
}

static bool read_more(struct checkpoint_reader *reader, struct buffer *buffer, uint64_t size)
{
    char *room = size <= reader->size ? buffer_extend(buffer, size) : NULL;
    return room && fread(room, 1, size, reader->file) == size;
}

/* Reads the next entry into place `index` of the block. */
static bool read_entry(struct input *input, size_t index)
{
    struct checkpoint_reader *reader = input->reader;
    if (index == 0) reader->records.size = reader->text.size = 0;
    size_t start = reader->text.size;
    struct checkpoint_entry entry;
    if (fread(&entry, sizeof entry, 1, reader->file) != 1 ||
        !read_more(reader, &reader->records, input->record_size) ||
        !read_more(reader, &reader->text, entry.text_size) ||
        !holds_cells(reader->text.bytes + start, entry.text_size, (size_t)input->schema.texts))
        return damaged(input);
    reader->start_energy[index] = entry.start_energy;
    reader->next++;
    return true;
}

static bool read_rows(struct input *input, struct rows *rows)
{
    struct checkpoint_reader *reader = input->reader;
    if (rows->first < reader->next) {
        fseeko(reader->file, reader->first_entry, SEEK_SET);
        reader->next = 0;
    }
    while (reader->next < rows->first + rows->count)
        if (!read_entry(input, reader->next < rows->first ? 0 : reader->next - rows->first)) return false;
    rows->text = reader->text.bytes;
    rows->records = reader->records.bytes;
    rows->start_energy = reader->start_energy;
    return true;
}

static void close_reader(void *context)
{
    struct checkpoint_reader *reader = context;
    if (reader->file) fclose(reader->file);
    buffer_free(&reader->records);
    buffer_free(&reader->text);
    free(reader);
}

/* Nothing in the file is believed before its checksum is. */
static bool read_header(struct input *input, struct checkpoint_header *header)
{
    struct checkpoint_reader *reader = input->reader;
    struct stat status;
    if (!reader->file || fstat(fileno(reader->file), &status) != 0)
        return fail("cannot read %s: %m", input->name);
    reader->size = (uint64_t)status.st_size;
    size_t got = fread(header, 1, sizeof *header, reader->file);
    if (memcmp(header->magic, CHECKPOINT_MAGIC, sizeof header->magic) != 0)
        return fail("%s is not a checkpoint, or its start is damaged", input->name);
    rewind(reader->file);
    struct summed_file summed = {.file = reader->file};
    uint32_t checksum;
    if (got != sizeof *header || !summed_read_to(&summed, reader->size - sizeof checksum) ||
        fread(&checksum, sizeof checksum, 1, reader->file) != 1 || checksum != summed.checksum)
        return damaged(input);
    if (header->version != CHECKPOINT_VERSION)
        return fail("%s has format %u, newer than this release reads; upgrade kickdrift", input->name,
                    header->version);
    bool sane = header->dimension >= 1 && header->dimension <= KDK_MAX_DIMENSION && header->record_size &&
                header->arguments && header->count && header->count <= reader->size / header->record_size;
    return (sane && fseeko(reader->file, sizeof *header, SEEK_SET) == 0) || damaged(input);
}

static bool read_strings(struct job *job, const struct checkpoint_header *header)
{
    struct input *input = &job->bodies;
    struct checkpoint_reader *reader = input->reader;
    struct buffer *strings = &reader->text;
    if (!read_more(reader, strings, header->strings_size) ||
        !holds_cells(strings->bytes, strings->size, (size_t)1 + header->texts + header->arguments))
        return damaged(input);
    reader->first_entry = ftello(reader->file);
    const char *cell = skip_cells(strings->bytes, 1);
    for (uint32_t i = 0; i < header->texts; i++, cell = skip_cells(cell, 1))
        if (!schema_add_text(&input->schema, cell)) return false;
    return buffer_append_string(&job->folder, strings->bytes) &&
           buffer_append(&job->arguments, cell, strings->size - (size_t)(cell - strings->bytes));
}

bool checkpoint_open(struct job *job, const char *path)
{
    struct input *input = &job->bodies;
    struct checkpoint_reader *reader = allocate(1, sizeof *reader);
    if (!reader) return false;
    *input =
        (struct input){.name = path, .frames = 1, .reader = reader, .read = read_rows, .close = close_reader};
    reader->file = fopen(path, "rbe");
    struct checkpoint_header header = {0};
    if (!read_header(input, &header)) return false;
    input->count = header.count;
    input->record_size = header.record_size;
    job->bookmark = header.bookmark;
    return schema_start(&input->schema, (int)header.dimension, header.has_velocity, header.numbered) &&
           read_strings(job, &header);
}
