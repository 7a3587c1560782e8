#include "cli/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "cli/ranks.h"
#include "cli/report.h"

static bool open_file(struct spool *spool, bool create)
{
    int descriptor = open(spool->path, O_RDWR | O_CLOEXEC | (create ? O_CREAT : 0), 0666);
    if (descriptor < 0 || !(spool->summed.file = fdopen(descriptor, "r+b")))
        return fail("cannot open %s, which holds the checkpoint's snapshots: %m", spool->path);
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           fail("cannot write %s: another run is writing it", spool->path);
}

bool spool_open(struct spool *spool, const struct job *job)
{
    if (ranks_index() != 0 || job->schedule.frames == 1) return true;
    snprintf(spool->path, sizeof spool->path, "%s.snapshots", job->options.checkpoint);
    struct summed_file *summed = &spool->summed;
    summed->name = spool->path;
    uint64_t size = job->bookmark.spool_size;
    if (!open_file(spool, size == 0)) return false;
    if (!summed_read_to(summed, size) || summed->checksum != job->bookmark.spool_checksum)
        return fail("%s is truncated or altered, or belongs to another checkpoint", spool->path);
    return (ftruncate(fileno(summed->file), (off_t)size) == 0 &&
            fseeko(summed->file, (off_t)size, SEEK_SET) == 0) ||
           fail("cannot write %s: %m", spool->path);
}

bool spool_append(void *context, const struct buffer *message)
{
    struct spool *spool = context;
    uint64_t size = message->size;
    return summed_write(&spool->summed, &size, sizeof size) &&
           summed_write(&spool->summed, message->bytes, message->size);
}

bool spool_sync(struct spool *spool, struct bookmark *bookmark)
{
    FILE *file = spool->summed.file;
    if (!file) return true;
    if (fflush(file) != 0 || fsync(fileno(file)) != 0) return fail("cannot write %s: %m", spool->path);
    bookmark->spool_size = spool->summed.size;
    bookmark->spool_checksum = spool->summed.checksum;
    return true;
}

static bool read_message(void *context, struct buffer *message)
{
    struct spool *spool = context;
    FILE *file = spool->summed.file;
    uint64_t size;
    if ((uint64_t)ftello(file) == spool->summed.size) return true;
    return (fread(&size, sizeof size, 1, file) == 1 && size <= spool->summed.size &&
            buffer_extend(message, size) && fread(message->bytes, size, 1, file) == 1) ||
           fail("cannot read %s back", spool->path);
}

bool spool_replay(struct spool *spool, message_sink *sink, void *context)
{
    if (!spool->summed.file) return true;
    rewind(spool->summed.file);
    return pump_messages(read_message, spool, sink, context);
}

void spool_close(struct spool *spool)
{
    if (spool->summed.file) fclose(spool->summed.file);
}
