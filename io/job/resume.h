/* How a checkpoint's job may differ when it goes on. */
#ifndef IO_JOB_RESUME_H
#define IO_JOB_RESUME_H

#include "io/checkpoint/restart_info.h"
#include "io/description/forces.h"

/* The stored description with the changes, which must be allowed; NULL on failure. */
json_t *kdkio_resumed_description(const struct restart_info *restart, const json_t *changes,
                                  const char *checkpoint);
/* Notes each plugin's checksum. If it is resumed, one that has changed is refused or warned of. */
bool kdkio_note_plugins(struct restart_info *restart, const struct options *options,
                        const struct forces *forces, bool resumed);
/* The same for the tables of a system that has those forces. */
bool kdkio_note_tables(struct restart_info *restart, const struct forces *forces, const kdk_system *system,
                       bool resumed, bool allow_changes);

#endif
