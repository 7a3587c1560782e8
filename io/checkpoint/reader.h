/* Opens a checkpoint of any format. */
#ifndef IO_CHECKPOINT_READER_H
#define IO_CHECKPOINT_READER_H

#include "io/checkpoint/bookmark.h"

/* Checks the file, and fills a zeroed bookmark and input. Free and close them even after a failure. */
bool kdkio_checkpoint_open(const char *path, struct bookmark *bookmark, struct input *input);
/* Fails if another run has replaced the file since. */
bool kdkio_checkpoint_check_unchanged(const char *path, const struct bookmark *bookmark);

#endif
