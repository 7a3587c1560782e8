/* Keys with one value, and the pieces that other values are made of. */
#ifndef IO_DESCRIPTION_SCALARS_H
#define IO_DESCRIPTION_SCALARS_H

#include "io/description/key.h"

extern const struct value_type kdkio_switch_value, kdkio_text_value, kdkio_time_value, kdkio_positive_value,
    kdkio_whole_value, kdkio_step_value, kdkio_precision_value, kdkio_length_and_time_value;
extern const struct value_type kdkio_file_value, kdkio_event_value;
/* Above 0, or @column. */
extern const struct value_type kdkio_radius_value;

/* For a kind of kdk_setting. */
const struct value_type *kdkio_type_of_kind(const char *kind);

/* A finite number if the text is one, and else the text. */
json_t *kdkio_number_or_text(const char *text);

/* Fails with "`key`: [part] must be <wanted>, not <value>". part may be NULL. */
bool kdkio_refuse_json(const struct key *key, const char *part, const json_t *value, const char *wanted);
bool kdkio_read_text(const struct key *key, const char *part, const json_t *value, const char **text);
bool kdkio_read_finite(const struct key *key, const json_t *value, double *number);
/* 1e6 is a whole number too. */
bool kdkio_read_whole(const struct key *key, const char *part, const json_t *value, int64_t minimum,
                      int64_t maximum, int64_t *whole);
/* Records no failure. */
bool kdkio_is_quantity(const json_t *value, struct quantity *quantity);

#endif
