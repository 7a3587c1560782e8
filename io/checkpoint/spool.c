#include "io/checkpoint/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "io/base/draft.h"
#include "io/base/failure.h"

char *kdkio_spool_path(char path[PATH_MAX], const char *checkpoint)
{
    snprintf(path, PATH_MAX, "%s.snapshots", checkpoint);
    return path;
}

bool kdkio_spool_open(struct spool *spool, const char *checkpoint, const struct bookmark *bookmark)
{
    spool->summed.name = kdkio_spool_path(spool->path, checkpoint);
    int descriptor = open(spool->path, O_RDWR | O_CLOEXEC | (bookmark->spool_size ? 0 : O_CREAT), 0666);
    if (descriptor < 0 || !(spool->summed.file = fdopen(descriptor, "r+b")))
        return fail_file("cannot open %s, which holds the checkpoint's snapshots: %m", spool->path);
    return !kdkio_is_taken(descriptor) ||
           fail_file("cannot write %s: another run is writing it", spool->path);
}

bool kdkio_spool_open_temporary(struct spool *spool)
{
    spool->summed.name = strcpy(spool->path, "a temporary file of snapshots");
    return (spool->summed.file = tmpfile()) || fail_file("cannot make %s: %m", spool->path);
}

bool kdkio_spool_wind(struct spool *spool, const struct bookmark *bookmark)
{
    struct summed_file *summed = &spool->summed;
    if (!summed->file) return true;
    uint64_t size = (uint64_t)bookmark->spool_size;
    if (!kdkio_summed_read_to(summed, size) || summed->checksum != bookmark->spool_checksum)
        return fail("%s is truncated or altered, or belongs to another checkpoint", spool->path);
    return (ftruncate(fileno(summed->file), (off_t)size) == 0 &&
            fseeko(summed->file, (off_t)size, SEEK_SET) == 0) ||
           fail_file("cannot write %s: %m", spool->path);
}

bool kdkio_spool_append(void *context, const struct buffer *message)
{
    struct spool *spool = context;
    uint64_t size = message->size;
    return kdkio_summed_write(&spool->summed, &size, sizeof size) &&
           kdkio_summed_write(&spool->summed, message->bytes, message->size);
}

bool kdkio_spool_sync(struct spool *spool, struct bookmark *bookmark)
{
    FILE *file = spool->summed.file;
    if (!file) return true;
    if (fflush(file) != 0 || fsync(fileno(file)) != 0) return fail_file("cannot write %s: %m", spool->path);
    bookmark->spool_size = (int64_t)spool->summed.size;
    bookmark->spool_checksum = spool->summed.checksum;
    return true;
}

static bool read_message(void *context, struct buffer *message)
{
    struct spool *spool = context;
    FILE *file = spool->summed.file;
    uint64_t size;
    if ((uint64_t)ftello(file) == spool->replay_end) return true;
    return (fread(&size, sizeof size, 1, file) == 1 && size <= spool->summed.size &&
            kdkio_buffer_extend(message, size) && fread(message->bytes, size, 1, file) == 1) ||
           fail("cannot read %s back", spool->path);
}

bool kdkio_spool_replay(struct spool *spool, uint64_t start, uint64_t end, message_sink *sink, void *context)
{
    if (!spool->summed.file) return true;
    spool->replay_end = end;
    return (fseeko(spool->summed.file, (off_t)start, SEEK_SET) == 0 ||
            fail_file("cannot write %s: %m", spool->path)) &&
           kdkio_pump_messages(read_message, spool, sink, context);
}

void kdkio_spool_close(struct spool *spool)
{
    if (spool->summed.file) fclose(spool->summed.file);
}
