/* The names of a table's axes and values, as a law declares them: see kdk_table_spec. */
#pragma once

#include "core/base/error.h"

enum { MAX_NAMED_VALUES = 64 };

/* A name within some longer text. */
typedef struct {
    const char *text;
    int length;
    bool mirrored, counts, optional;
    const kdk_array *array; /* once matched; NULL if the data lack it */
    double scale;           /* multiplies its numbers */
} form_name;

typedef struct {
    int axis_count, value_count;
    form_name axes[KDK_MAX_TABLE_AXES], values[MAX_NAMED_VALUES];
} table_form;

bool kdki_forms_are_sound(const char *forms);
/* Matches the first of the forms whose arrays the data have. */
kdk_status kdki_choose_form(table_form *form, const char *forms, const kdk_data *data);
/* Matches the form of one value against the time. */
kdk_status kdki_form_in_time(table_form *form, const char *value, const kdk_data *data);
/* If a value is left at zero while the data have an array that is not read, that array; or NULL. */
const kdk_array *kdki_stray_array(const table_form *form, const kdk_data *data);
