/* A job as a JSON object. Each key of one that comes from here has been checked by itself. */
#pragma once

#include "io/description/options.h"

/* NULL gives an empty one. Like all here that give JSON, it gives NULL on failure. */
json_t *kdkio_description_parse(const char *text);
/* Checks JSON from elsewhere, and drops its nulls. */
bool kdkio_description_check(json_t *description);
/* Sets a key from the command line's notation. */
bool kdkio_description_set(json_t *description, const char *key, const char *text);
/* The same, unless the key has a value. */
bool kdkio_description_suggest(json_t *description, const char *key, const char *text);
/* A copy of base in which each of the changes replaces its key and that key's rival. */
json_t *kdkio_description_overlay(const json_t *base, const json_t *changes);
/* A copy in the keys' order, without those that have any of these traits. */
json_t *kdkio_description_without(const json_t *description, unsigned traits);
bool kdkio_description_read(const json_t *description, struct options *options);
/* The same where values may carry units. Gives the copy without them that the options point into. */
json_t *kdkio_description_read_plainly(const json_t *description, struct options *options);
/* The default one, unless it names another. */
const kdk_method_info *kdkio_description_method(const json_t *description);
