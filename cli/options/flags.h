/* Every flag of run, resume, plot and expand. */
#ifndef CLI_OPTIONS_FLAGS_H
#define CLI_OPTIONS_FLAGS_H

#include <stddef.h>

enum command_set { FOR_RUN = 1, FOR_RESUME = 2, FOR_PLOT = 4, FOR_EXPAND = 8 };

enum { MOST_FLAGS = 256 };

struct flag {
    char name[32];
    const char *key;   /* of the description, or NULL for one that the command itself heeds */
    const char *value; /* as the help calls it; NULL for a switch */
    unsigned commands;
    const char *help;
};

/* NULL past the last. */
const struct flag *flag_at(size_t index);
/* The flag that sets a key of this length, or NULL. */
const struct flag *flag_of_key(const char *key, size_t length);

#endif
