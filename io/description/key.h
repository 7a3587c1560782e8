/* A key of the description, and the kind of value that it takes. */
#ifndef IO_DESCRIPTION_KEY_H
#define IO_DESCRIPTION_KEY_H

#include "io/description/options.h"

struct key;

struct value_type {
    const char *kind; /* as kdk_key_at gives it */
    /* Turns the command line's notation, which it may cut up, into JSON. `earlier` is NULL, or what the key
     * was set to before. It leaves every check of the values to `read`. NULL on failure. */
    json_t *(*parse)(const struct key *key, char *text, const json_t *earlier);
    /* Checks a value, and stores it in the key's member of the options. */
    bool (*read)(const struct key *key, const json_t *value, void *member);
    /* Marks the member as not given, unless zeros do. */
    void (*clear)(void *member);
};

enum key_traits {
    RESUMABLE = 1, /* may be given on resuming */
    DELIVERY = 2,  /* changes no value in an .h5 file, which therefore leaves it out */
    LOCAL = 4,     /* belongs to one invocation, so that resuming does not inherit it */
    WRITTEN = 8    /* names a file that the job writes */
};

struct key {
    kdk_setting info;
    size_t member; /* its offset in the options */
    const struct value_type *type;
    const char *fallback; /* the default, in the command line's notation */
    unsigned traits;
    int choice; /* unless 0, keys with the same stand in place of each other */
};

#endif
