#include "io/checkpoint/reader.h"

#include <string.h>
#include <sys/stat.h>

#include "io/base/checksum.h"
#include "io/base/failure.h"
#include "io/checkpoint/format.h"
#include "io/checkpoint/format1.h"

struct checkpoint_reader {
    FILE *file;
    uint64_t size;
    off_t first_entry;
    size_t next; /* the body whose entry the file is at */
    struct buffer records, text;
    size_t energy_size; /* format 1 has no scale */
    struct initial_energy energies[BLOCK_ROWS];
};

static bool damaged(const struct input *input)
{
    return fail("%s is damaged: it is truncated or altered", input->name);
}

static bool read_more(struct checkpoint_reader *reader, struct buffer *buffer, uint64_t size)
{
    char *room = size <= reader->size ? kdkio_buffer_extend(buffer, size) : NULL;
    return room && fread(room, 1, size, reader->file) == size;
}

/* Reads the next entry into place `index` of the block. */
static bool read_entry(struct input *input, size_t index)
{
    struct checkpoint_reader *reader = input->reader;
    if (index == 0) reader->records.size = reader->text.size = 0;
    size_t start = reader->text.size;
    uint64_t text_size;
    if (fread(&reader->energies[index], reader->energy_size, 1, reader->file) != 1 ||
        fread(&text_size, sizeof text_size, 1, reader->file) != 1 ||
        !read_more(reader, &reader->records, input->record_size) ||
        !read_more(reader, &reader->text, text_size) ||
        !kdkio_holds_cells(reader->text.bytes + start, text_size, (size_t)input->schema.texts))
        return damaged(input);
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
    rows->energies = reader->energies;
    return true;
}

static void close_reader(void *context)
{
    struct checkpoint_reader *reader = context;
    close_stream(&reader->file);
    kdkio_buffer_free(&reader->records);
    kdkio_buffer_free(&reader->text);
    free(reader);
}

/* Nothing in the file is believed before its checksum is. */
static bool read_header(struct input *input, struct checkpoint_header *header, uint32_t *checksum)
{
    struct checkpoint_reader *reader = input->reader;
    struct stat status;
    if (!reader->file || fstat(fileno(reader->file), &status) != 0)
        return fail_errno("cannot read %s", input->name);
    reader->size = (uint64_t)status.st_size;
    size_t got = fread(header, 1, sizeof *header, reader->file);
    if (memcmp(header->magic, CHECKPOINT_MAGIC, sizeof header->magic) != 0)
        return fail("%s is not a checkpoint, or its start is damaged", input->name);
    rewind(reader->file);
    struct summed_file summed = {.file = reader->file};
    if (got != sizeof *header || !kdkio_summed_read_to(&summed, reader->size - sizeof *checksum) ||
        fread(checksum, sizeof *checksum, 1, reader->file) != 1 || *checksum != summed.checksum)
        return damaged(input);
    if (header->version > CHECKPOINT_VERSION)
        return fail("%s has format %u, newer than this release reads; upgrade kickdrift", input->name,
                    header->version);
    return (header->version && fseeko(reader->file, sizeof *header, SEEK_SET) == 0) || damaged(input);
}

static bool read_notes(struct restart_info *restart, struct input *input)
{
    struct checkpoint_reader *reader = input->reader;
    uint64_t size;
    return fread(&size, sizeof size, 1, reader->file) == 1 && read_more(reader, &reader->text, size) &&
           kdkio_restart_info_parse(restart, reader->text.bytes, size, input);
}

static bool is_sound(const struct restart_info *restart)
{
    return (restart->track_every > 0 || restart->track_every == NOT_GIVEN) && restart->frames_done >= 0 &&
           restart->steps >= NOT_GIVEN && restart->steps <= LARGEST_COUNT && restart->snapshots.size >= 0 &&
           restart->crossings.size >= 0;
}

bool kdkio_checkpoint_open(const char *path, struct restart_info *restart, struct input *input)
{
    kdk_io_reserve_standard_descriptors();
    struct checkpoint_reader *reader = kdkio_allocate(1, sizeof *reader);
    if (!reader) return false;
    *input =
        (struct input){.name = path, .frames = 1, .reader = reader, .read = read_rows, .close = close_reader};
    reader->file = fopen(path, "rbe");
    struct checkpoint_header header = {0};
    uint32_t checksum = 0;
    if (!read_header(input, &header, &checksum)) return false;
    bool old = header.version == 1;
    if (!(old ? kdkio_format1_read(reader->file, reader->size, restart, input)
              : read_notes(restart, input)) ||
        !is_sound(restart) || !header.count || header.count > reader->size / input->record_size)
        return damaged(input);
    reader->energy_size = old ? sizeof(double) : sizeof(struct initial_energy);
    reader->first_entry = ftello(reader->file);
    restart->checksum = checksum;
    input->count = header.count;
    return true;
}

bool kdkio_checkpoint_check_unchanged(const char *path, const struct restart_info *restart)
{
    SCOPED(close_stream) FILE *file = fopen(path, "rbe");
    if (!file) return fail_errno("cannot read %s", path);
    uint32_t checksum;
    bool same = fseeko(file, -(off_t)sizeof checksum, SEEK_END) == 0 &&
                fread(&checksum, sizeof checksum, 1, file) == 1 && checksum == restart->checksum;
    return same || fail("another run has written %s since this one read it; resume it again", path);
}
