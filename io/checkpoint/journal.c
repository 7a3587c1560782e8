#include "io/checkpoint/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "io/base/atomic_file.h"
#include "io/base/failure.h"
#include "io/base/paths.h"

char *kdkio_journal_path(char path[PATH_MAX], const char *checkpoint, const char *contents)
{
    snprintf(path, PATH_MAX, "%s.%s", checkpoint, contents);
    return path;
}

bool kdkio_journal_open(struct journal *journal, const char *checkpoint, const char *contents,
                        struct journal_mark mark)
{
    journal->summed.name = kdkio_journal_path(journal->path, checkpoint, contents);
    int descriptor = open(journal->path, O_RDWR | O_CLOEXEC | (mark.size ? 0 : O_CREAT), 0666);
    if (descriptor < 0 || !(journal->summed.file = fdopen(descriptor, "r+b")))
        return fail_errno("cannot open %s, which holds the checkpoint's %s", journal->path, contents);
    return !kdkio_is_taken(descriptor) ||
           fail_file("cannot write %s: another run is writing it", journal->path);
}

static FILE *make_nameless(const char *beside)
{
    char folder[PATH_MAX], path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%skdk-XXXXXX", kdkio_folder_of(beside, folder));
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0) return NULL;
    unlink(path);
    FILE *file = fdopen(descriptor, "w+b");
    if (!file) close(descriptor);
    return file;
}

bool kdkio_journal_open_temporary(struct journal *journal, const char *contents, const char *beside)
{
    snprintf(journal->path, sizeof journal->path, "a temporary file of %s%s%s", contents,
             beside ? " beside " : "", beside ? beside : "");
    journal->summed.name = journal->path;
    return (journal->summed.file = beside ? make_nameless(beside) : tmpfile()) ||
           fail_errno("cannot make %s", journal->path);
}

bool kdkio_journal_truncate(struct journal *journal, struct journal_mark mark)
{
    struct summed_file *summed = &journal->summed;
    if (!summed->file) return true;
    uint64_t size = (uint64_t)mark.size;
    if (!kdkio_summed_read_to(summed, size) || summed->checksum != mark.checksum)
        return fail("%s is truncated or altered, or belongs to another checkpoint", journal->path);
    return (ftruncate(fileno(summed->file), (off_t)size) == 0 &&
            fseeko(summed->file, (off_t)size, SEEK_SET) == 0) ||
           fail_errno("cannot write %s", journal->path);
}

bool kdkio_journal_append(void *context, const struct buffer *message)
{
    struct journal *journal = context;
    uint64_t size = message->size;
    return kdkio_summed_write(&journal->summed, &size, sizeof size) &&
           kdkio_summed_write(&journal->summed, message->bytes, message->size);
}

bool kdkio_journal_sync(struct journal *journal, struct journal_mark *mark)
{
    FILE *file = journal->summed.file;
    if (!file) return true;
    if (fflush(file) != 0 || fsync(fileno(file)) != 0) return fail_errno("cannot write %s", journal->path);
    *mark = (struct journal_mark){(int64_t)journal->summed.size, journal->summed.checksum};
    return true;
}

bool kdkio_journal_read(const struct journal *journal, uint64_t start, size_t size, void *bytes)
{
    FILE *file = journal->summed.file;
    if (fflush(file) != 0) return fail_errno("cannot write %s", journal->path);
    return pread(fileno(file), bytes, size, (off_t)start) == (ssize_t)size ||
           fail("cannot read %s back", journal->path);
}

bool kdkio_journal_replay(struct journal *journal, uint64_t start, uint64_t end, message_sink *sink,
                          void *context)
{
    FILE *file = journal->summed.file;
    if (file && fseeko(file, (off_t)start, SEEK_SET) != 0)
        return fail_errno("cannot write %s", journal->path);
    SCOPED(kdkio_buffer_free) struct buffer message = {0};
    for (uint64_t size; file && start < end; start += sizeof size + size, message.size = 0) {
        if (fread(&size, sizeof size, 1, file) != 1 || size > end - start ||
            !kdkio_buffer_extend(&message, size) || fread(message.bytes, size, 1, file) != 1)
            return fail("cannot read %s back", journal->path);
        if (!sink(context, &message)) return false;
    }
    return true;
}

void kdkio_journal_close(struct journal *journal)
{
    close_stream(&journal->summed.file);
    journal->summed = (struct summed_file){0};
}
